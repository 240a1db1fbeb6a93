#include "cases/families/combining.hpp"

namespace upgate::cases::primitives {
namespace {

std::string of_sources(const LineWriter& line, const auto& property) {
  std::vector<std::string> values;
  for (const auto& each : line.record.memories) {
    if (each.name == "src") values.push_back(std::invoke(property, each));
  }
  return util::join(values, ":");
}

}  // namespace

std::string source_types(const LineWriter& line) {
  return of_sources(line, &verbose::Memory::type);
}

std::string source_layouts(const LineWriter& line) {
  return of_sources(line, &verbose::Memory::short_layout);
}

void add_parts(LineWriter& line) {
  const auto& destination = line.memory("dst");
  line.add_sides(source_layouts(line), destination.is_any ? "undef" : destination.layout());
}

std::size_t source_count(LineWriter& line) {
  return std::min<std::size_t>(util::parse_number<std::size_t>(line.auxiliary("num")).value_or(1),
                               1024);
}

}  // namespace upgate::cases::primitives
