#include <fmt/format.h>

#include <algorithm>

#include "cases/attributes.hpp"
#include "cases/drivers.hpp"
#include "util/error.hpp"
#include "util/text.hpp"

// Primitives with one source.
namespace upgate::cases::drivers {
namespace {

constexpr double usual_epsilon = 1. / 16;

// The destination is laid out like the source unless it says otherwise.
void set_unary(Problem& problem, const Dims& dims, const std::vector<std::string>& types,
               const std::vector<std::string>& tags) {
  problem.sources = {tensor(dims, types.front(), tags.front())};
  problem.destination =
      tensor(dims, types.back(), tags.back() == "any" ? tags.front() : tags.back());
}

void read_normalization(CaseLine& line, Problem& problem, const Dims& dims,
                        std::string_view flags) {
  read_direction(line, problem, "FWD_D FWD_I BWD_D BWD_DW");
  const auto types = line.types("dt", 2);
  set_unary(problem, dims, types, line.tags("tag", 2, "abx"));
  const auto typed = util::upper(line.take("flags"));
  if (typed != "NONE" && typed.find_first_not_of(flags) != std::string::npos) {
    throw util::InputError(fmt::format("--flags takes the letters {}", flags));
  }
  std::ranges::copy_if(flags, std::back_inserter(problem.flags),
                       [&](char flag) { return util::contains(typed, {&flag, 1}); });
  line.keep("flags", problem.flags);
  read_in_place(line, problem);
}

Dims source_of(const Descriptor& shape) {
  return joined({shape.batch, shape.input_channels}, shape.input);
}

Dims destination_of(const Descriptor& shape) {
  return joined({shape.batch, shape.input_channels}, shape.output);
}

Dims batched_shape_of(CaseLine& line) {
  auto dims = shape_of(line);
  if (const int batch = override_of(line, "mb"); batch > 0) dims[0] = batch;
  return dims;
}

void read_same_shape(CaseLine& line, Problem& problem, const Dims& dims) {
  read_direction(line, problem, "FWD_D FWD_I BWD_D");
  const auto types = line.types("dt", 1);
  set_unary(problem, dims, types, line.tags("tag", 1, "abx"));
}

}  // namespace

std::string pooling(CaseLine& line, Problem& problem) {
  const auto shape = descriptor_of(line, {"mb ic i* o* k* s* p* d*"});
  read_direction(line, problem, "FWD_D FWD_I BWD_D");
  const auto types = line.types("dt", 2);
  problem.sources = {tensor(source_of(shape), types[0], line.tag("tag", "abx"))};
  problem.destination = tensor(destination_of(shape), types[1], line.tag("dtag", "any"));
  problem.algorithm = read_algorithm(line,
                                     {{"max", "pooling_max"},
                                      {"avg_np", "pooling_avg_exclude_padding"},
                                      {"avg_p", "pooling_avg_include_padding"}},
                                     "max");
  problem.window = shape.window;
  return shape.text;
}

std::string resampling(CaseLine& line, Problem& problem) {
  const auto shape = descriptor_of(line, {"mb ic i* o*"});
  read_direction(line, problem, "FWD_D FWD_I BWD_D");
  const std::vector types{line.types("sdt", 1)[0], line.types("ddt", 1)[0]};
  const auto tag = line.tag("tag", "abx");
  problem.sources = {tensor(source_of(shape), types[0], tag)};
  const auto destination_tag = line.tag("dtag", "any");
  problem.destination =
      tensor(destination_of(shape), types[1], destination_tag == "any" ? tag : destination_tag);
  problem.algorithm = read_algorithm(line, prefixed("resampling_", "nearest linear"), "nearest");
  return shape.text;
}

std::string softmax(CaseLine& line, Problem& problem) {
  const auto dims = batched_shape_of(line);
  read_direction(line, problem, "FWD_D FWD_I BWD_D");
  const std::vector types{line.types("sdt", 1)[0], line.types("ddt", 1)[0]};
  set_unary(problem, dims, types, {line.tag("stag", "abx"), line.tag("dtag", "any")});
  problem.algorithm = read_algorithm(line,
                                     {{"SOFTMAX", "softmax_accurate"},
                                      {"SOFTMAX_INF_AS_ZERO", softmax_inf_as_zero},
                                      {"LOGSOFTMAX", "softmax_log"}},
                                     "SOFTMAX");
  problem.axis = line.integer("axis", 1, static_cast<int>(dims.size()) - 1);
  read_in_place(line, problem);
  return dims_text({dims});
}

std::string local_response(CaseLine& line, Problem& problem) {
  auto shape = descriptor_of(
      line, {"mb ic i*", {{"ls", 5}, {"alpha", 1. / 8192}, {"beta", 0.75}, {"k", 1}}});
  read_same_shape(line, problem, source_of(shape));
  problem.algorithm = read_algorithm(
      line, {{"ACROSS", "lrn_across_channels"}, {"WITHIN", "lrn_within_channel"}}, "ACROSS");
  constexpr double widest = 1 << 20;
  problem.group = static_cast<std::int64_t>(std::clamp(shape.extras["ls"], 1., widest));
  if (static_cast<double>(problem.group) != shape.extras["ls"])
    throw util::InputError(fmt::format("ls needs a whole number from 1 to {}", widest));
  problem.alpha = static_cast<float>(shape.extras["alpha"]);
  problem.beta = static_cast<float>(shape.extras["beta"]);
  problem.epsilon = static_cast<float>(shape.extras["k"]);
  return shape.text;
}

std::string layer_normalization(CaseLine& line, Problem& problem) {
  const auto dims = shape_of(line);
  if (dims.size() < 2) throw util::InputError("--lnorm needs at least 2 dimensions");
  read_normalization(line, problem, dims, "GCHM");
  problem.epsilon = usual_epsilon;
  return dims_text({dims});
}

std::string batch_normalization(CaseLine& line, Problem& problem) {
  auto shape = descriptor_of(line, {"mb ic i*", {{"eps", usual_epsilon}}});
  read_normalization(line, problem, source_of(shape), "GCHRA");
  problem.epsilon = static_cast<float>(shape.extras["eps"]);
  return shape.text;
}

std::string group_normalization(CaseLine& line, Problem& problem) {
  auto shape = descriptor_of(line, {"g mb ic i*", {{"eps", usual_epsilon}}});
  if (shape.groups == 0 || shape.input_channels % shape.groups != 0)
    throw util::InputError("--gnorm needs a g that divides ic");
  read_normalization(line, problem, source_of(shape), "GCH");
  problem.group = shape.groups;
  problem.epsilon = static_cast<float>(shape.extras["eps"]);
  return shape.text;
}

std::string eltwise(CaseLine& line, Problem& problem) {
  const auto dims = batched_shape_of(line);
  read_same_shape(line, problem, dims);
  auto algorithms = prefixed("eltwise_", eltwise_algorithms);
  for (const auto& name : util::words("clip_v2 elu exp logistic relu sqrt tanh"))
    algorithms[name + "_dst"] = "eltwise_" + name + "_use_dst_for_bwd";
  problem.algorithm = read_algorithm(line, algorithms, "relu");
  problem.alpha = line.number("alpha", 0);
  problem.beta = line.number("beta", 0);
  read_in_place(line, problem);
  return dims_text({dims});
}

std::string shuffle(CaseLine& line, Problem& problem) {
  const auto dims = shape_of(line);
  read_same_shape(line, problem, dims);
  problem.axis = line.integer("axis", 1, static_cast<int>(dims.size()) - 1);
  problem.group = line.integer("group", 1, static_cast<int>(dims[problem.axis]));
  if (problem.group == 0 || dims[problem.axis] % problem.group != 0)
    throw util::InputError("--group must divide the size of the axis");
  return dims_text({dims});
}

std::string reduction(CaseLine& line, Problem& problem) {
  const auto shapes = shapes_of(line, 2, 2, "8x64x28x28:8x64x1x1");
  if (shapes[0].size() != shapes[1].size() || broadcast(shapes[0], shapes[1]) != shapes[0])
    throw util::InputError("the second shape must be the first, with a 1 wherever it is reduced");
  const std::vector types{line.types("sdt", 1)[0], line.types("ddt", 1)[0]};
  problem.sources = {tensor(shapes[0], types[0], line.tag("stag", "abx"))};
  problem.destination = tensor(shapes[1], types[1], line.tag("dtag", "any"));
  problem.algorithm =
      read_algorithm(line,
                     prefixed("reduction_",
                              "sum max min mul mean norm_lp_max norm_lp_sum norm_lp_power_p_max "
                              "norm_lp_power_p_sum"),
                     "sum");
  problem.alpha = line.number("p", 1);
  problem.epsilon = line.number("eps", 0);
  return dims_text(shapes);
}

}  // namespace upgate::cases::drivers
