#include "workloads/log/sizes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "util/text.hpp"
#include "workloads/tally.hpp"

namespace upgate::workloads::log {

std::map<std::string, std::string> sizes_of(const std::string& problem) {
  std::map<std::string, std::string> sizes;
  auto rest = util::replace_all(problem, "_", "");
  while (!rest.empty()) {
    const auto digits = std::min(rest.find_first_of("0123456789-"), rest.size());
    const auto end = rest.find_first_not_of("0123456789-.", digits);
    sizes[rest.substr(0, digits)] = rest.substr(digits, end - digits);
    rest.erase(0, end);
  }
  return sizes;
}

std::string problem_of(const std::map<std::string, std::string>& sizes) {
  std::string text;
  for (const auto& [key, size] : sizes) text += key + size;
  return text;
}

// Early logs have a descriptor for every primitive. They print 0 for a missing axis.
std::string dims_of(const Record& record) {
  if (util::is_digit(record.problem[0])) return record.problem;
  auto sizes = sizes_of(record.problem);
  std::vector<std::string> dims;
  for (const auto& key : util::words("x mb ic id ih iw")) {
    if (sizes.contains(key) && sizes[key] != "0") dims.push_back(sizes[key]);
  }
  const auto rank = record.rank("src");
  // Before 0.17 they always print four.
  if (rank == 2 && dims.size() > 2) dims.resize(2);
  if (rank != dims.size() && rank > 0) throw Unreplayable(lacks_sizes);
  return util::join(dims, "x");
}

std::string descriptor_of(const Record& record) {
  auto sizes = sizes_of(record.problem);
  const auto rank = record.rank("src");
  // Early logs print a height of 1 for one dimension.
  if (rank == 2 || rank == 3)
    std::erase_if(sizes, [](auto& size) {
      return size.first.ends_with('h') || size.first + size.second == "iw0";
    });
  if (rank == 5 && !sizes.contains("id")) throw Unreplayable(lacks_sizes);
  // Before 3.0, the output's sizes are those behind a fused depthwise layer.
  if (util::contains(record.attributes, "dw"))
    std::erase_if(sizes, [](auto& size) { return size.first == "oh" || size.first == "ow"; });
  return problem_of(sizes);
}

std::string resampling_descriptor(const Record& record) {
  const auto shapes = shapes_of(record);
  if (shapes.size() < 2) return descriptor_of(record);
  const auto from = util::split(shapes[0], 'x');
  const auto to = util::split(shapes[1], 'x');
  if (from.size() != to.size() || from.size() < 3 || from.size() > 5) refuse_as_damaged();
  auto text = "mb" + from[0] + "ic" + from[1];
  for (std::size_t axis = 2; axis < from.size(); ++axis)
    text += fmt::format("i{0}{1}o{0}{2}", "dhw"[3 + axis - from.size()], from[axis], to[axis]);
  return text;
}

std::vector<std::string> shapes_of(const Record& record) {
  return util::words(record.problem_as_logged);
}

}  // namespace upgate::workloads::log
