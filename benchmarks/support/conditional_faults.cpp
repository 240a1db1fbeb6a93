#include "benchmarks/support/conditional_faults.hpp"

#include <fmt/core.h>

#include <random>

#include "system/files.hpp"
#include "util/text.hpp"

namespace upgate::benchmarks {
namespace {

// A fault has at most one condition of each group. Groups end in ";", and their conditions in "|".
constexpr auto of_types = "f32 = 1|int8 = 1|converts = 1;";
constexpr auto of_post_ops = "sum = 1|eltwise = 1|binary = 1;";
constexpr auto of_images =
    "batch = 1|batch >= 8;channels !% 8|channels % 16|channels >= 64;width = 1|width !% 2|width >= "
    "64;"
    "rank = 3|rank = 4|rank = 5;turned = 1|blocked = 1;";
constexpr auto of_windows = "stride >= 2;dilation >= 1;padding >= 1;kernel = 1|kernel >= 7;";
constexpr auto of_weights = "outputs = 1|outputs !% 16|outputs >= 128;bias = 0|bias = 1;";
constexpr auto of_training = "backward = 1;";

// The main primitives come several times.
std::vector<std::pair<std::string, std::string>> condition_table() {
  const auto all = [](const auto&... parts) { return (std::string(parts) + ...); };
  const auto convolution =
      all(of_types, of_post_ops, of_images, of_windows, of_weights, of_training, "groups = 1;");
  const auto matmul = all(
      of_types, of_post_ops,
      "rows = 1|rows !% 4|rows >= 64;depth = 1|depth !% 2|depth >= 512;"
      "columns = 1|columns !% 16|columns % 16|columns >= 256;rank = 2|rank = 3|rank = 4;bias = 1;"
      "turned = 1;turned_weights = 1;shared_weights = 1;");
  const auto post_op = "eltwise = 1|binary = 1;";
  return {
      {"convolution", convolution},
      {"convolution", convolution},
      {"convolution", convolution},
      {"matmul", matmul},
      {"matmul", matmul},
      {"matmul", matmul},
      {"deconvolution", convolution},
      {"inner_product",
       all(of_types, of_post_ops, of_weights, of_training,
           "batch = 1|batch >= 8;channels !% 8|channels >= 64;rank = 2|rank = 4;")},
      {"pooling", all(of_types, post_op, of_images, of_windows, of_training,
                      "pooling_max = 1|pooling_avg_exclude_padding = 1;")},
      {"binary",
       all(of_types, of_post_ops, of_images, "broadcast = 1;binary_mul = 1|binary_add = 1;")},
      {"reorder", all(of_types, of_images, "sum = 1;turned_output = 1;")},
      {"eltwise", all(of_images, of_training, "binary = 1;eltwise_relu = 1|eltwise_gelu_erf = 1;")},
      {"softmax", all(of_images, of_training, post_op, "softmax_log = 1;axis = 1;")},
      {"layer_normalization",
       all(of_types, of_training,
           "scale = 1;batch = 1|batch >= 8;width !% 8|width % 16|width >= 256;"
           "rank = 2|rank = 3;")},
      {"batch_normalization", all(of_images, of_training, "scale = 1;")},
      {"resampling", all(of_types, of_images, of_training, "resampling_linear = 1;")}};
}

// No case can meet these.
bool contradicts(const std::string& fault) {
  const auto has = [&](const char* names) {
    return std::ranges::any_of(
        util::words(names), [&](auto& name) { return util::contains(fault, " " + name + " = 1"); });
  };
  const auto conditions = fault.substr(fault.find(' ', fault.find(' ') + 1));
  const bool needs_forward = has("int8 converts") || util::contains(conditions, " sum ") ||
                             util::contains(conditions, " eltwise ") ||
                             util::contains(conditions, " binary ");
  return (has("backward") && needs_forward) || (has("width") && has("turned turned_output")) ||
         (has("kernel") && util::contains(fault, "dilation")) ||
         (has("depth") && has("turned turned_weights")) || (has("rows") && has("turned")) ||
         (has("columns") && has("turned_weights")) || (has("outputs") && has("groups")) ||
         (has("shared_weights") && util::contains(fault, "rank = 2"));
}

}  // namespace

Strings draw_faults(unsigned seed, int count) {
  std::mt19937 random(seed);
  const auto table = condition_table();
  Strings faults;
  while (std::ssize(faults) < 2L * count) {
    const auto& [primitive, text] = table[random() % table.size()];
    auto groups = util::split(text.substr(0, text.size() - 1), ';');
    auto fault = (faults.size() % 2 == 0 ? "wrong " : "slow ") + primitive;
    for (auto left = 2 + random() % 2; left > 0; --left) {
      std::swap(groups[random() % groups.size()], groups.back());
      const auto conditions = util::split(groups.back(), '|');
      groups.pop_back();
      fault += " " + conditions[random() % conditions.size()];
    }
    if (!contradicts(fault)) faults.push_back(fault);
  }
  return faults;
}

core::Spec plant_faults(const installs::Tree& real, const fs::path& folder, const Strings& faults) {
  system::reset_folder(folder);
  fs::copy(real.include, folder / "include", fs::copy_options::recursive);
  fs::create_directory_symlink(real.library.parent_path(), folder / "lib");
  system::append_file(
      folder / "include/dnnl.h",
      fmt::format("#define PLANTED_FILE R\"path({})path\"\n{}", (folder / "faults").string(),
                  system::read_file(UPGATE_BENCHMARKS "/support/planted_conditions.hpp")));
  system::write_file(folder / "faults", util::join(faults, "\n"));
  return core::parse_spec("prefix:" + folder.string());
}

}  // namespace upgate::benchmarks
