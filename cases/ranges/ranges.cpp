#include "cases/ranges/ranges.hpp"

#include <fmt/format.h>

#include "cases/primitives.hpp"
#include "util/text.hpp"

namespace upgate::cases {
namespace {

Feature feature_of(const std::string& line) {
  const auto sign = line.find_first_of("=~");
  Feature feature{.name = line.substr(0, sign - 1), .is_free = line[sign] == '~'};
  const auto values = line.substr(sign + 1);
  if (const auto dots = values.find(".."); dots != std::string::npos) {
    feature.least = std::stoll(values);
    feature.most = std::stoll(values.substr(dots + 2));
  } else {
    feature.values = util::words(values);
  }
  return feature;
}

Ranges ranges_of(const Primitive& primitive) {
  const auto& [share, shapes, parts] = primitive.ranges;
  Ranges ranges{std::string(primitive.name), share, shapes};
  const auto text = util::replace_all(fmt::to_string(fmt::join(parts, "")), "\n ", " ");
  for (const auto& line : util::split(text, '\n')) {
    if (line.starts_with("--")) {
      for (const auto& option : util::split(util::replace_all(line, " --", "\n--"), '\n'))
        ranges.options.push_back(util::trim(option));
    } else if (!line.empty()) {
      ranges.features.push_back(feature_of(line));
    }
  }
  return ranges;
}

}  // namespace

const std::vector<Ranges>& all_ranges() {
  static const auto all = util::map(all_primitives(), ranges_of);
  return all;
}

Point::Point(const Ranges& of) : ranges(&of) {
  for (const auto& feature : of.features) values.emplace(feature.name, feature.plain());
}

const std::string& Point::operator[](std::string_view feature) const {
  static const std::string lacking;
  const auto found = values.find(feature);
  return found == values.end() ? lacking : found->second;
}

std::int64_t Point::number(std::string_view feature, std::int64_t if_lacking) const {
  return util::parse_number<std::int64_t>((*this)[feature]).value_or(if_lacking);
}

void Point::set(std::string_view feature, const std::string& value) {
  if (const auto found = values.find(feature); found != values.end()) found->second = value;
}

}  // namespace upgate::cases
