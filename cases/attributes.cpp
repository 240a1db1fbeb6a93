#include "cases/attributes.hpp"

#include <fmt/format.h>

#include "cases/line.hpp"
#include "util/text.hpp"

namespace upgate::cases {
namespace attributes {
Attribute scales(), zero_points(), output_scale(), post_ops(), fpmath(), accumulation();
}

const std::vector<Attribute>& all_attributes() {
  static const std::vector<Attribute> all{
      attributes::scales(),
      attributes::zero_points(),
      attributes::output_scale(),
      attributes::post_ops(),
      attributes::fpmath(),
      attributes::accumulation(),
      {.name = "deterministic", .log_note = "the deterministic attribute is left out"},
      {.name = "rnn-data-qparams", .log_note = "an RNN's data has a stand-in scale and shift"},
      {.name = "scratchpad",
       .other_log_name = "scratchpad-mode",
       .log_note = "calls are timed with the library's scratchpad, where they had their own"}};
  return all;
}

std::vector<Entry> typed_entries(std::string_view value) {
  std::vector<Entry> entries{Entry(1)};
  for (const char c : value) {
    auto& part = entries.back().back();
    const bool in_exponent =
        part.size() > 1 && part.back() == 'e' && util::is_digit(part.end()[-2]);
    if (c == ':') {
      entries.back().emplace_back();
    } else if (c != '+') {
      part += c;
    } else if (!in_exponent) {
      entries.emplace_back(1);
    }
  }
  return entries;
}

// Before 2.3, entries were joined by ";" or "_".
std::vector<Entry> logged_entries(std::string value) {
  std::erase(value, '\'');
  auto entries = typed_entries(util::replace_all(
      value, {{";", "+"}, {"_src", "+src"}, {"_wei:", "+wei:"}, {"_dst:", "+dst:"}}));
  std::erase(entries, Entry(1));
  return entries;
}

std::string part_of(const Entry& entry, std::size_t index, const std::string& usual) {
  return index < entry.size() ? entry[index] : usual;
}

void check_length(const Entry& entry, std::size_t least, std::size_t most, std::string_view form) {
  if (entry.size() < least || entry.size() > most)
    refuse("'{}' is not of the form {}", fmt::join(entry, ":"), form);
}

int policy_mask(const Problem& problem, const std::string& policy, bool is_binary) {
  if (const auto mask = util::parse_number<unsigned short>(policy)) return *mask;
  const auto axis = primitive_named(problem.kind).channel_axis;
  const int last = 1 << (problem.destination.dims.size() - 1);
  const int second = axis == ChannelAxis::columns && !is_binary ? last : 2;
  const int channel = axis == ChannelAxis::last ? last : second;
  const std::map<std::string, int> masks{
      {"common", 0},         {"per_oc", channel}, {"per_dim_0", 1},
      {"per_dim_1", second}, {"per_dim_01", 3},   {"per_dim_2", 4},
      {"per_dim_3", 8},      {"per_tensor", -1},  {"per_ocic", last | last / 2}};
  return masks.at(choose(
      "the mask", policy,
      "common per_oc per_dim_0 per_dim_1 per_dim_01 per_dim_2 per_dim_3 per_ocic per_tensor"));
}

}  // namespace upgate::cases
