#include "runners/commands/output.hpp"

#include <fmt/core.h>

#include <cmath>

#include "runners/commands/runs.hpp"
#include "system/files.hpp"
#include "util/text.hpp"
#include "workloads/input.hpp"

namespace upgate::runners {
namespace {

template <class Element>
void add_elements(std::string_view bytes, OutputValues& values) {
  for (; bytes.size() >= sizeof(Element); bytes.remove_prefix(sizeof(Element))) {
    Element element{};
    bytes.copy(reinterpret_cast<char*>(&element), sizeof element);
    values.numbers.push_back({static_cast<double>(element), 0, std::is_integral_v<Element>});
  }
}

// The header is one line, such as {'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }.
OutputValues read_array(std::string_view bytes) {
  static const std::map<std::string, void (*)(std::string_view, OutputValues&)> readers{
      {"<f2", add_elements<_Float16>},      {"<f4", add_elements<float>},
      {"<f8", add_elements<double>},        {"|b1", add_elements<std::uint8_t>},
      {"|u1", add_elements<std::uint8_t>},  {"|i1", add_elements<std::int8_t>},
      {"<u2", add_elements<std::uint16_t>}, {"<i2", add_elements<std::int16_t>},
      {"<u4", add_elements<std::uint32_t>}, {"<i4", add_elements<std::int32_t>},
      {"<u8", add_elements<std::uint64_t>}, {"<i8", add_elements<std::int64_t>}};
  const auto start = std::min(bytes.find("{'"), bytes.size());
  const auto end = bytes.find('\n', start);
  OutputValues values{.frame = util::trim(bytes.substr(start, end - start))};
  for (const auto& [type, read] : readers) {
    if (end == std::string_view::npos || !util::contains(values.frame, "'descr': '" + type + "'"))
      continue;
    read(bytes.substr(end + 1), values);
    return values;
  }
  throw NotShown("its output is no plain NumPy array of numbers. Save it as float32");
}

bool is_letter(char c) { return std::isalpha(static_cast<unsigned char>(c)) != 0; }

OutputValues::Number number_of(std::string_view text, double value) {
  const auto mark = std::min(text.find_first_of("eE"), text.size());
  const auto point = text.find('.');
  if (!std::isfinite(value)) return {value};
  if (point == std::string_view::npos && mark == text.size()) return {value, 0, true};
  const auto exponent = util::parse_number<int>(
      util::replace_all(std::string(text.substr(std::min(mark + 1, text.size()))), "+", ""));
  // Python prints 0.5 and 1e-05 as shortly as it can, so few digits are no sign of rounding.
  const int decimals = point == std::string_view::npos ? 0 : static_cast<int>(mark - point - 1);
  if (decimals < 2) return {value};
  return {value, static_cast<float>(std::pow(10.0, exponent.value_or(0) - decimals))};
}

void add_line(std::string_view line, OutputValues& values) {
  for (bool is_in_word = false; !line.empty();) {
    double value = 0;
    const auto [end, error] = std::from_chars(line.begin(), line.end(), value);
    // "info" starts like "inf".
    if (!is_in_word && error == std::errc{} &&
        (std::isfinite(value) || end == line.end() || !is_letter(*end))) {
      values.numbers.push_back(number_of({line.begin(), end}, value));
      values.frame += '#';
      line = {end, line.end()};
      continue;
    }
    if (std::isspace(static_cast<unsigned char>(line[0])) == 0) values.frame += line[0];
    is_in_word = is_letter(line[0]) || (is_in_word && util::is_digit(line[0]));
    line.remove_prefix(1);
  }
}

double median_magnitude(const OutputValues& values) {
  std::vector<double> sizes;
  for (const auto& [value, rounding, is_whole] : values.numbers) {
    if (!is_whole && value != 0 && std::isfinite(value)) sizes.push_back(std::abs(value));
  }
  if (sizes.empty()) return 0;
  const auto middle = sizes.begin() + (std::ssize(sizes) - 1) / 2;
  std::ranges::nth_element(sizes, middle);
  return *middle;
}

std::string frames_text(const std::string& baseline, const std::string& candidate) {
  constexpr std::size_t before = 20, length = 50;
  const std::size_t at = std::ranges::mismatch(baseline, candidate).in1 - baseline.begin();
  const auto start = at - std::min(at, before);
  return fmt::format("its shape or text differs: '{}' became '{}'", baseline.substr(start, length),
                     candidate.substr(start, length));
}

}  // namespace

OutputValues read_output(const fs::path& file) try {
  constexpr auto too_large = "its output is over 256 MiB. Save a part of it";
  if (fs::file_size(file) > OutputValues::largest_file) throw NotShown(too_large);
  workloads::Input input(file);
  if (input.start().starts_with("\x93NUMPY")) return read_array(system::read_file(file));
  // Read whole, since a long line would come in parts, and a number could be cut.
  const auto text = input.text(OutputValues::largest_file);
  if (!text) throw NotShown(too_large);
  if (text->find('\0') != std::string::npos) throw util::InputError("binary");
  OutputValues values;
  add_line(*text, values);
  if (values.frame.empty()) throw NotShown("its output is empty");
  return values;
} catch (const util::InputError&) {
  throw NotShown("its output is neither text nor a NumPy array. Write it with numpy.save");
}

core::Agreement compare_outputs(const OutputValues& baseline, const OutputValues& candidate,
                                double tolerance) {
  core::Agreement agreement{std::ssize(baseline.numbers), tolerance};
  if (baseline.numbers.size() != candidate.numbers.size()) {
    agreement.mismatch =
        fmt::format("it has {}, and the baseline's has {}",
                    util::counted(candidate.numbers.size(), "value"), baseline.numbers.size());
  } else if (baseline.frame != candidate.frame) {
    agreement.mismatch = frames_text(baseline.frame, candidate.frame);
  }
  if (!agreement.mismatch.empty()) return agreement;

  const double usual = median_magnitude(baseline);
  std::size_t differing = 0;
  std::string first;
  for (std::size_t index = 0; index < baseline.numbers.size(); ++index) {
    const auto &before = baseline.numbers[index], &after = candidate.numbers[index];
    if (before.value == after.value || (std::isnan(before.value) && std::isnan(after.value)))
      continue;
    const double gap = std::abs(before.value - after.value);
    const double scale = std::max(std::abs(before.value), usual);
    if (std::isfinite(gap / scale))
      agreement.difference = std::max(agreement.difference, gap / scale);
    const double rounding = 1.01 * std::min(before.rounding, after.rounding);
    if (std::isfinite(gap) && !(before.is_whole && after.is_whole) &&
        gap <= tolerance * scale + rounding)
      continue;
    if (differing++ == 0)
      first =
          fmt::format("value {} is {:.7g}, and was {:.7g}", index + 1, after.value, before.value);
  }
  if (differing > 0)
    agreement.mismatch =
        fmt::format("{} of {} past the tolerance of {:g}; {}", differing,
                    util::counted(baseline.numbers.size(), "value"), tolerance, first);
  return agreement;
}

}  // namespace upgate::runners
