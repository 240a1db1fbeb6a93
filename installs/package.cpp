#include "installs/package.hpp"

#include "installs/seal.hpp"
#include "system/files.hpp"
#include "util/error.hpp"

namespace upgate::installs {

Package fetch_package(const std::string& name, const Download& download, const Cache& cache,
                      util::Progress& progress) {
  using Mode = system::FileLock::Mode;
  const auto find = [&]() -> std::optional<Package> {
    auto claim = cache.claim(Area::downloads, name, Mode::shared, progress);
    const auto root = claim.folder / "root";
    if (!is_sealed(root)) return std::nullopt;
    return Package{root, system::read_file(root / "origin"), std::move(claim)};
  };
  if (auto found = find()) return std::move(*found);
  // A lock of its own, or a second downloader would wait until the first has stopped using it.
  const auto downloader = cache.claim(Area::downloads, name + "-state", Mode::exclusive, progress);
  if (auto found = find()) return std::move(*found);

  const auto machine = share_machine(progress);
  progress.begin("Downloading " + name);
  const system::ScratchFolder scratch(downloader.folder);
  const auto unpacked = scratch.path() / "root";
  const auto origin = download(scratch.path(), unpacked).origin;
  system::write_file(unpacked / "origin", origin);
  auto claim = cache.claim(Area::downloads, name, Mode::shared, progress);
  const auto root = claim.folder / "root";
  system::reset_folder(claim.folder);
  fs::rename(unpacked, root);
  seal(root);
  return {root, origin, std::move(claim)};
}

}  // namespace upgate::installs
