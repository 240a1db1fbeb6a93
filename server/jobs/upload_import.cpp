#include "server/jobs/upload_import.hpp"

#include <fmt/core.h>
#include <sys/mman.h>

#include "server/http/message.hpp"
#include "system/files.hpp"
#include "system/sandbox.hpp"
#include "util/text.hpp"
#include "workloads/saved.hpp"

namespace upgate::server {
namespace {

constexpr std::size_t largest_saved = 8U << 20U;
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
// A sanitizer reserves terabytes at the start, which no limit would allow.
constexpr std::int64_t import_memory = 0;
#else
constexpr std::int64_t import_memory = 2'000'000'000;
#endif
constexpr std::chrono::seconds import_time{20};

// The import needs a sandboxed process: a model can crash the ONNX library, and a benchdnn file can
// name other files.
std::string import_in_sandbox(const std::string& bytes, const std::string& dims,
                              const fs::path& data, const fs::path& scratch) {
  const system::ScratchFolder folder(scratch);
  system::write_file(folder.path() / "upload", bytes);
  const system::Sandbox sandbox{
      .readable = {{"/upgate", system::own_program()}, {"/in/upload", folder.path() / "upload"}},
      .directory = "/in",
      .confinement = {import_memory, {data}}};
  Strings arguments{"/upgate", "workload", "import", "upload"};
  if (!dims.empty()) arguments.push_back("--dim=" + dims);
  // The outputs stay in memory. Cut short by a full disk, they would look like a bad upload.
  const system::Descriptor out(memfd_create("saved", MFD_CLOEXEC), "collect a workload");
  const system::Descriptor err(memfd_create("complaint", MFD_CLOEXEC), "collect its errors");
  const auto text_in = [](const system::Descriptor& file) {
    return system::read_file(fmt::format("/proc/self/fd/{}", file.number()));
  };
  const auto exit =
      system::Child(sandbox.command(arguments), out, err).wait(system::Clock::now() + import_time);
  if (exit && exit->ok()) return text_in(out);
  if (exit && exit->code == 2) {
    const auto errors = text_in(err).substr(0, 2000);
    throw HttpError(
        422, util::replace_all(util::trim(errors.substr(errors.find(' ') + 1)), "--dim ", "?dim="));
  }
  throw HttpError(
      422,
      "reading it {}. Run 'upgate workload import' on it, and upload "
      "what that writes.",
      exit ? "ended with " + exit->text() : fmt::format("took over {} s", import_time.count()));
}

}  // namespace

core::Workload import_workload(const std::string& bytes, const std::string& dims,
                               const fs::path& data, const fs::path& scratch) {
  std::string saved;
  try {
    system::check_sandbox();
  } catch (const std::runtime_error&) {
    if (!bytes.starts_with('{'))
      throw HttpError(422,
                      "this server has no sandbox, so it reads only saved workloads. Run 'upgate "
                      "workload import' on the file, and upload what that writes.");
    saved = bytes;
  }
  if (saved.empty()) saved = import_in_sandbox(bytes, dims, data, scratch);
  if (saved.size() > largest_saved)
    throw HttpError(413, "a saved workload has at most {} bytes.", largest_saved);
  auto workload = workloads::read_saved(saved, "upload");
  if (workload.cases.empty())
    throw HttpError(422,
                    "there is nothing to replay. 'upgate workload show' says what was skipped.");
  return workload;
}

}  // namespace upgate::server
