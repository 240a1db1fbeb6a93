
#include "installs/sources.hpp"
#include "util/digest.hpp"
#include "util/error.hpp"

namespace upgate::installs {

Install from_prefix(const core::Spec& spec, const Cache& cache, util::Progress& progress) {
  const auto root = fs::weakly_canonical(fs::absolute(spec.name));
  Tree tree;
  try {
    tree = find_tree(root, spec.architecture);
  } catch (const util::InputError& error) {
    throw util::InputError(
        "cannot use {}: {}\nName the folder that was given to 'cmake --install --prefix'. "
        "For a source checkout, write git:DIR#REF.",
        spec.text(), error.what());
  }

  // The user may install over the folder at any time, so its contents are its identity.
  std::string headers;
  for (const auto& header : headers_of(tree)) headers += util::sha256_of_file(header);
  return find_or_make(
      cache,
      {.spec = spec.text(),
       .origin = root,
       .identity = {{"root", root},
                    {"library", util::sha256_of_file(tree.library)},
                    {"headers", util::sha256(headers)}},
       .external_root = root,
       .architecture = spec.architecture},
      [](const fs::path&, const fs::path&) {}, progress);
}

}  // namespace upgate::installs
