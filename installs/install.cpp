#include "installs/install.hpp"

#include <fmt/core.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "installs/seal.hpp"
#include "system/files.hpp"
#include "util/digest.hpp"
#include "util/error.hpp"

namespace upgate::installs {
using Mode = system::FileLock::Mode;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Manifest, spec, origin, options, identity,
                                                external_root, sha256, remedies, architecture,
                                                tree_digest)

namespace {

std::string key_of(const Manifest& manifest) {
  std::string identity;
  for (const auto& [name, value] : manifest.identity) {
    identity += fmt::format("{0}{2}{1}{2}", name, value, '\0');
  }
  return manifest.spec.substr(0, manifest.spec.find(':')) + "-" + util::short_digest(identity);
}

fs::path root_of(const Manifest& manifest, const fs::path& folder) {
  return manifest.external_root.empty() ? folder / "root" : fs::path(manifest.external_root);
}

std::optional<Tree> whole_tree(const Manifest& manifest, const fs::path& folder) {
  try {
    auto tree = find_tree(root_of(manifest, folder), manifest.architecture);
    const bool is_whole =
        manifest.external_root.empty()
            ? !manifest.tree_digest.empty() && digest_of(folder / "root") == manifest.tree_digest
            : util::sha256_of_file(tree.library) == manifest.sha256;
    return is_whole ? std::optional(std::move(tree)) : std::nullopt;
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
}

}  // namespace

void write_manifest(const fs::path& folder, const Manifest& manifest) {
  system::write_file(
      folder / "install.json",
      nlohmann::json(manifest).dump(2, ' ', false, nlohmann::json::error_handler_t::replace));
}

std::optional<Manifest> read_manifest(const fs::path& folder) {
  try {
    return nlohmann::json::parse(std::ifstream(folder / "install.json")).get<Manifest>();
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  }
}

std::optional<Install> find_install(const Cache& cache, const std::string& key,
                                    util::Progress& progress) {
  auto claim = cache.claim(Area::installs, key, Mode::shared, progress);
  auto manifest = read_manifest(claim.folder);
  auto tree = manifest ? whole_tree(*manifest, claim.folder) : std::nullopt;
  if (!manifest || !tree) return std::nullopt;
  return Install{key, std::move(*manifest), std::move(*tree), std::move(claim)};
}

bool is_damaged(const Item& install) {
  const auto manifest = read_manifest(install.folder);
  // The user may have changed or removed a prefix since.
  return !manifest || (manifest->external_root.empty() && !whole_tree(*manifest, install.folder));
}

Install find_or_make(const Cache& cache, Manifest manifest, const Maker& make,
                     util::Progress& progress) {
  const auto key = key_of(manifest);
  const auto work = cache.claim(Area::builds, key, Mode::exclusive, progress);
  if (auto found = find_install(cache, key, progress)) return std::move(*found);

  if (const Item damaged{Area::installs, key, cache.root() / name_of(Area::installs) / key};
      fs::exists(damaged.folder)) {
    if (!cache.remove(damaged))
      throw util::Error(
          "the cached {} is damaged, and another upgate is using it. Run this again once that one "
          "has ended.",
          manifest.spec);
    progress.warn(fmt::format("the cached {} is damaged, and is made again", manifest.spec));
  }
  auto claim = cache.claim(Area::installs, key, Mode::shared, progress);
  const auto staging = work.folder / "staging";
  system::reset_folder(staging);
  write_manifest(work.folder, manifest);
  make(work.folder, staging / "root");

  try {
    manifest.sha256 =
        util::sha256_of_file(find_tree(root_of(manifest, staging), manifest.architecture).library);
  } catch (const util::InputError& error) {
    throw util::InputError("cannot use {}: {}", manifest.spec, error.what());
  }
  manifest.tree_digest = digest_of(staging / "root");
  write_manifest(staging, manifest);
  fs::rename(staging, claim.folder);
  fs::remove_all(work.folder);
  auto tree = find_tree(root_of(manifest, claim.folder), manifest.architecture);
  return {key, std::move(manifest), std::move(tree), std::move(claim)};
}

}  // namespace upgate::installs
