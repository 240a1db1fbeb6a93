#include "cases/case.hpp"

#include <fmt/format.h>

#include <map>

#include "cases/attributes.hpp"
#include "cases/drivers.hpp"
#include "util/error.hpp"
#include "util/text.hpp"

namespace upgate::cases {
namespace {

constexpr std::size_t longest_line = 4096;

const auto& known_drivers() {
  using namespace drivers;
  static const std::map<std::string, Driver*> drivers{{"binary", binary},
                                                      {"bnorm", batch_normalization},
                                                      {"concat", concat},
                                                      {"conv", convolution},
                                                      {"deconv", convolution},
                                                      {"eltwise", eltwise},
                                                      {"gnorm", group_normalization},
                                                      {"ip", inner_product},
                                                      {"lnorm", layer_normalization},
                                                      {"lrn", local_response},
                                                      {"matmul", matmul},
                                                      {"pool", pooling},
                                                      {"prelu", prelu},
                                                      {"reduction", reduction},
                                                      {"reorder", reorder},
                                                      {"resampling", resampling},
                                                      {"rnn", recurrent},
                                                      {"shuffle", shuffle},
                                                      {"softmax", softmax},
                                                      {"sum", sum}};
  return drivers;
}

Case read_case(CaseLine line) {
  const auto& drivers = known_drivers();
  std::string kinds;
  for (const auto& [kind, driver] : drivers) kinds += kind + " ";

  Problem problem{.kind = choose("the primitive", line.driver(), kinds)};
  if (line.descriptor().empty()) throw util::InputError("it has no shape after its options");
  const auto descriptor = drivers.at(problem.kind)(line, problem);
  if (problem.kind != "rnn" && problem.kind != "concat" && !problem.backward()) {
    for (const auto& [option, add] : {std::pair{"attr-scales", &add_scales},
                                      {"attr-zero-points", &add_zero_points},
                                      {"attr-post-ops", &add_post_ops}}) {
      if (const auto text = line.take(option); !text.empty()) line.keep(option, add(problem, text));
    }
  }
  if (const auto mode = line.take("attr-fpmath"); !mode.empty()) check_fpmath(problem, mode);
  auto id = line.finish(descriptor);
  if (id.size() > longest_line)
    throw util::InputError(fmt::format("spelled out, it has over {} characters", longest_line));
  return {std::move(id), std::move(problem)};
}

}  // namespace

Case parse_case(std::string_view line) {
  if (line.size() > longest_line) {
    const auto cause = fmt::format("a case's line may have at most {} characters", longest_line);
    throw util::CaseError(cause + ".", cause);
  }
  try {
    return read_case(CaseLine(line));
  } catch (const util::InputError& error) {
    throw util::CaseError(
        fmt::format("cannot use the case '{}': {}.", util::trim(line), error.what()), error.what());
  }
}

bool is_driver(const std::string& name) { return known_drivers().contains(name); }

bool has_weights(std::string_view driver) {
  return util::is_listed(driver, "conv deconv ip matmul");
}

double multiply_adds(const Problem& problem) {
  const auto& source = problem.sources.front().dims;
  // A deconvolution's window slides over its source.
  const auto results = problem.kind == "deconv"
                           ? static_cast<double>(product(source)) / static_cast<double>(source[1]) *
                                 static_cast<double>(problem.channels)
                           : static_cast<double>(product(problem.destination.dims));
  return results * static_cast<double>(problem.reduction_length());
}

}  // namespace upgate::cases
