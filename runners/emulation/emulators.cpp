#include "runners/emulation/emulators.hpp"

#include "system/files.hpp"
#include "system/run.hpp"
#include "util/digest.hpp"
#include "util/embedded.hpp"
#include "util/text.hpp"

namespace upgate::runners {

util::EmbeddedFiles plugin_files();

namespace {

// qemu has no Neoverse V2. Its N2 has the same instructions and vector length, and takes V2's id.
std::string qemu_cpu(const std::string& cpu) {
  return cpu == "neoverse-v2" ? "neoverse-n2,midr=0x410fd4f0" : cpu;
}

installs::Manifest download_newer_qemu(const fs::path& state, const fs::path& root) {
  auto manifest = installs::download_debs(core::parse_spec("debian:trixie"), {"qemu-user"}, state,
                                          state / "debs");
  fs::create_directory(root);
  fs::rename(state / "debs/usr/bin/qemu-aarch64", root / "qemu-aarch64");
  return manifest;
}

installs::Manifest download_counting_qemu(const fs::path& state, const fs::path& root) {
  auto manifest =
      installs::download_conda_package("qemu-execve-aarch64", "10.2", state, state / "conda");
  // The rest is mostly a system root for guests.
  fs::create_directory(root);
  for (const auto* folder : {"bin", "lib"}) fs::rename(state / "conda" / folder, root / folder);
  system::write_file(state / "counter.cc", plugin_files().front().text);
  system::run_checked({{system::find_debian_tool("c++", "g++"), "-O1", "-shared", "-fPIC",
                        state / "counter.cc", "-o", root / "counter.so"}});
  return manifest;
}

}  // namespace

Emulator emulator_for(const std::string& cpu, const installs::Cache& cache,
                      util::Progress& progress) {
  if (!cpu.starts_with("neoverse-v"))
    return {{system::find_debian_tool("qemu-aarch64", "qemu-user"), "-cpu", cpu}};
  const auto package = std::make_shared<installs::Package>(
      installs::fetch_package("qemu-trixie", download_newer_qemu, cache, progress));
  return {{package->root / "qemu-aarch64", "-cpu", qemu_cpu(cpu)}, package};
}

Emulator counting_qemu(const std::string& cpu, const installs::Cache& cache,
                       util::Progress& progress) {
  const auto name = "qemu-counter-" + util::short_digest(plugin_files().front().text);
  const auto package = std::make_shared<installs::Package>(
      installs::fetch_package(name, download_counting_qemu, cache, progress));
  // In qemu's options, a comma is written twice.
  const auto plugin = util::replace_all((package->root / "counter.so").string(), ",", ",,");
  return {{package->root / "bin/qemu-execve-aarch64", "-plugin", "file=" + plugin, "-cpu",
           qemu_cpu(cpu)},
          package};
}

}  // namespace upgate::runners
