#include "cases/case.hpp"

#include <fmt/format.h>

#include "cases/attributes.hpp"
#include "cases/line.hpp"
#include "cases/primitives.hpp"
#include "util/text.hpp"

namespace upgate::cases {
namespace {

constexpr std::size_t longest_line = 4096;

Case read_case(CaseLine line) {
  const auto& primitive = primitive_named(line.driver());
  Problem problem{.kind = line.driver()};
  if (line.descriptor().empty()) refuse("it has no shape after its options");
  const auto descriptor = primitive.parse(line, problem);
  const bool takes_attributes = primitive.takes_attributes && !problem.backward();
  for (const auto& attribute : all_attributes()) {
    if (attribute.parse == nullptr || !(takes_attributes || attribute.is_for_all)) continue;
    const auto option = "attr-" + std::string(attribute.name);
    if (const auto value = line.take(option); !value.empty())
      line.keep(option, attribute.parse(problem, value));
  }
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
  for (const auto& primitive : all_primitives()) {
    if (primitive.own_option.empty() || !id.starts_with(fmt::format("--{} ", primitive.name)))
      continue;
    const auto option = fmt::format("--{}=", primitive.own_option);
    std::erase_if(words, [&](const auto& word) { return word.starts_with(option); });
  }
  return words;
}

const std::string& weights_type(const Problem& problem) {
  return problem.weights.present() ? problem.weights.type : problem.recurrence.weights_type;
}

double multiply_adds(const Problem& problem) {
  const auto& source = problem.sources.front().dims;
  const auto results = primitive_named(problem.kind).is_transposed
                           ? static_cast<double>(product(source)) / static_cast<double>(source[1]) *
                                 static_cast<double>(problem.channels)
                           : static_cast<double>(product(problem.destination.dims));
  return results * static_cast<double>(problem.reduction_length());
}

}  // namespace upgate::cases
