#include "cases/case.hpp"

#include <fmt/format.h>

#include "cases/attributes.hpp"
#include "cases/benchdnn_arguments.hpp"
#include "cases/line.hpp"
#include "cases/primitives.hpp"
#include "util/text.hpp"

namespace upgate::cases {
namespace {

constexpr std::size_t longest_line = 4096;

constexpr int most_callers = 64;

// These options say how upgate checks a problem, so benchdnn has neither.
void read_check_options(CaseLine& line, Problem& problem) {
  problem.callers = line.integer("callers", 1, most_callers);
  if (problem.callers == 0) refuse("--callers needs a number from 1 to {}", most_callers);
  const auto data = line.choice("data", "usual large tiny masked");
  if (data == "usual") return;
  problem.data = data;
  if (data == "masked" && (problem.kind != "softmax" || problem.backward()))
    refuse("--data=masked is for a forward --softmax");
  if (!util::is_listed(problem.sources[0].type, "f32 bf16 f16"))
    refuse("--data={} needs a source in f32, bf16 or f16", data);
  if (problem.kind == "rnn" || !problem.arithmetic.is_strict())
    refuse("--data={} has no defined result with --rnn, --attr-fpmath or --attr-acc-mode", data);
}

Case read_case(CaseLine line) {
  const auto& primitive = primitive_named(line.driver());
  Problem problem{.kind = line.driver()};
  if (line.descriptor().empty()) refuse("it has no shape after its options");
  const auto descriptor = primitive.parse(line, problem);
  const bool takes_attributes = primitive.takes_attributes && !problem.backward();
  for (const auto& attribute : all_attributes()) {
    if (attribute.parse == nullptr || !(takes_attributes || attribute.is_for_all)) continue;
    const auto option = "attr-" + std::string(attribute.name);
    const auto value = line.take(option);
    try {
      if (!value.empty()) line.keep(option, attribute.parse(problem, value));
    } catch (const util::InputError& error) {
      refuse("in --{}, {}", option, error.what());
    }
  }
  if (primitive.finish != nullptr) primitive.finish(problem);
  read_check_options(line, problem);
  auto id = line.finish(descriptor);
  if (id.size() > longest_line) refuse("spelled out, it has over {} characters", longest_line);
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
    const auto message =
        fmt::format("cannot use the case '{}': {}.", util::trim(line), error.what());
    if (dynamic_cast<const GpuCaseError*>(&error) != nullptr)
      throw GpuCaseError(message, error.what());
    throw util::CaseError(message, error.what());
  }
}

Strings benchdnn_words(const std::string& id) {
  auto words = util::words(id);
  const auto* primitive =
      words.empty() || !is_option(words[0]) ? nullptr : find_primitive(option_name(words[0]));
  if (primitive == nullptr) return words;
  if (!primitive->other_driver.empty()) words[0] = fmt::format("--{}", primitive->other_driver);
  const auto own = fmt::format("callers data {}", primitive->own_option);
  std::erase_if(words, [&](const auto& word) {
    return is_option(word) && util::is_listed(option_name(word), own);
  });
  return words;
}

std::string primitive_of(const std::string& line) { return line.substr(0, line.find(' ')); }

const char* gradient_of(const std::string& line) {
  return util::contains(line, "=BWD_W") ? "weights" : util::contains(line, "=BWD_") ? "data" : "";
}

const std::string& weights_type(const Problem& problem) {
  return problem.weights.present() ? problem.weights.type : problem.recurrence.weights_type;
}

double multiply_adds(const Problem& problem) {
  const auto& source = problem.sources.front().dims;
  if (problem.kind == "sdpa") {
    return static_cast<double>(product(source) + product(problem.destination.dims)) *
           static_cast<double>(problem.weights.dims.back());
  }
  const auto results = primitive_named(problem.kind).is_transposed
                           ? static_cast<double>(product(source)) / static_cast<double>(source[1]) *
                                 static_cast<double>(problem.channels)
                           : static_cast<double>(product(problem.destination.dims));
  return results * static_cast<double>(problem.reduction_length());
}

}  // namespace upgate::cases
