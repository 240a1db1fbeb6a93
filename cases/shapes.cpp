#include "cases/shapes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cases/line.hpp"
#include "util/text.hpp"

namespace upgate::cases {
namespace {

constexpr std::size_t highest_rank = 12;
constexpr std::int64_t largest_number = (std::int64_t{1} << 31) - 1;
constexpr double most_elements = 0x1p48;

std::int64_t parse_size(std::string_view text, std::string_view whole, std::int64_t least) {
  const auto size = util::parse_number<std::int64_t>(text);
  if (!size || *size < least || *size > largest_number)
    refuse("'{}' in '{}' is not a number from {} to {}", text, whole, least, largest_number);
  return *size;
}

// A problem's name starts at the first n, since no key and no number has that letter.
std::string without_name(std::string_view text) {
  return util::replace_all(std::string(text.substr(0, text.find('n'))), "_", "");
}

using Values = std::map<std::string, std::string>;

Values split_keys(std::string_view whole, const Notation& notation) {
  Strings valid;
  for (const auto& key : util::words(notation.keys)) {
    if (!key.ends_with('*')) valid.push_back(key);
    for (const char axis : std::string_view(key.ends_with('*') ? "dhw" : ""))
      valid.push_back({key[0], axis});
  }
  const auto whole_numbers = std::ssize(valid);
  for (const auto& [key, usual] : notation.extras) valid.push_back(key);
  Values values;
  for (auto rest = without_name(whole); !rest.empty();) {
    const auto key =
        std::ranges::find_if(valid, [&](auto& name) { return rest.starts_with(name); });
    if (key == valid.end()) {
      refuse("'{}' cannot be read from '{}' on. Its keys are: {}", whole, rest,
             fmt::join(valid, ", "));
    }
    const auto end = rest.find_first_not_of(
        key - valid.begin() < whole_numbers ? "0123456789-" : "0123456789.e-", key->size());
    values[*key] = rest.substr(key->size(), end - key->size());
    rest.erase(0, end);
  }
  return values;
}

struct Axis {
  std::int64_t input = 0, output = 0, kernel = 0, stride = 1, pad = 0, dilation = 0;
  bool transposed = false;

  bool operator==(const Axis&) const = default;
  [[nodiscard]] std::int64_t span() const { return (kernel - 1) * (dilation + 1) + 1; }
  [[nodiscard]] std::int64_t total_pad() const {
    return ((transposed ? input : output) - 1) * stride + span() - (transposed ? output : input);
  }
};

// The sizes that a descriptor gives.
struct Reader {
  std::string_view text;
  const Notation& notation;
  Values values = split_keys(text, notation);

  [[nodiscard]] bool has(const std::string& key) const { return values.contains(key); }

  [[nodiscard]] std::int64_t required(const std::string& key) const {
    if (!has(key)) refuse("'{}' lacks {}", text, key);
    return parse_size(values.at(key), text, 1);
  }

  [[nodiscard]] std::int64_t optional(const std::string& key, std::int64_t usual,
                                      std::int64_t least) const {
    return has(key) ? parse_size(values.at(key), text, least) : usual;
  }

  [[nodiscard]] bool mentions(char axis) const {
    return std::ranges::any_of(std::string_view("iokspd"),
                               [&](char key) { return has({key, axis}); });
  }

  [[nodiscard]] Axis read(char name) const {
    Axis axis{.input = required({'i', name}), .transposed = notation.transposed};
    if (!util::contains(notation.keys, "k*")) {
      if (util::contains(notation.keys, "o*")) axis.output = required({'o', name});
      return axis;
    }
    axis.kernel = required({'k', name});
    axis.stride = optional({'s', name}, 1, 1);
    axis.dilation = optional({'d', name}, 0, 0);
    axis.pad = optional({'p', name}, 0, -largest_number);
    if (has({'o', name})) {
      axis.output = required({'o', name});
      if (!has({'p', name})) axis.pad = axis.total_pad() / 2;
    } else if (axis.transposed) {
      axis.output = (axis.input - 1) * axis.stride + axis.span() - 2 * axis.pad;
      if (axis.output < 1 || axis.output > largest_number)
        refuse("in '{}', o{} would be {}", text, name, axis.output);
    } else {
      const auto room = axis.input + 2 * axis.pad - axis.span();
      if (room < 0) refuse("in '{}', k{} exceeds the input", text, name);
      axis.output = room / axis.stride + 1;
    }
    return axis;
  }
};

// Depth alone stands for a cube and height alone for a square.
std::vector<Axis> read_axes(const Reader& reader, const Notation& notation) {
  std::string_view names = "dhw";
  while (!names.empty() && !reader.mentions(names[0])) names.remove_prefix(1);
  const bool alone = std::ranges::count_if(names, [&](char c) { return reader.mentions(c); }) == 1;
  auto axes = util::map(names, [&](char name) { return reader.read(alone ? names[0] : name); });
  if (util::contains(notation.keys, "o*") && axes.empty())
    refuse("the descriptor lacks ih and {}", util::contains(notation.keys, "k*") ? "kh" : "oh");
  return axes;
}

std::string shortest_text(const Descriptor& descriptor, const std::vector<Axis>& axes) {
  const bool uniform = std::ranges::all_of(axes, [&](auto& axis) { return axis == axes[0]; });
  std::string text;
  const auto add = [&](char key, std::int64_t Axis::* field, std::optional<std::int64_t> usual) {
    if (std::ranges::all_of(axes, [&](auto& axis) { return axis.*field == usual; })) return;
    for (std::size_t i = 0; i < (uniform ? 1 : axes.size()); ++i) {
      text += fmt::format("{}{}{}", key, "dhw"[3 - axes.size() + i], axes[i].*field);
    }
  };
  if (descriptor.groups > 0) text += fmt::format("g{}", descriptor.groups);
  text += fmt::format("mb{}ic{}", descriptor.batch, descriptor.input_channels);
  add('i', &Axis::input, {});
  if (descriptor.output_channels > 0) text += fmt::format("oc{}", descriptor.output_channels);
  add('o', &Axis::output, 0);
  if (!descriptor.window.kernel.empty()) {
    add('k', &Axis::kernel, {});
    add('s', &Axis::stride, 1);
    add('p', &Axis::pad, {});
    add('d', &Axis::dilation, 0);
  }
  return text;
}

}  // namespace

void check_size(const Dims& dims) {
  double elements = 1;
  for (const auto size : dims) elements *= static_cast<double>(size);
  if (dims.size() > highest_rank || elements > most_elements) {
    refuse("the tensor {} has over {} dimensions or 2^48 elements", dims_text({dims}),
           highest_rank);
  }
}

std::vector<Dims> parse_dims_list(std::string_view text) {
  return util::map(util::split(without_name(text), ':'), [&](const std::string& part) {
    return util::map(util::split(part, 'x'), [&](auto& size) { return parse_size(size, text, 1); });
  });
}

Dims parse_strides(std::string_view text, const Dims& dims) {
  const auto parts = util::split(without_name(text), 'x');
  if (parts.size() != dims.size())
    refuse("the strides {} do not fit the tensor {}", text, dims_text({dims}));
  Dims strides;
  for (std::size_t axis = 0; axis < dims.size(); ++axis) {
    const auto stride = util::parse_number<std::int64_t>(parts[axis]);
    if (stride == 0 && dims[axis] > 1)
      refuse("upgate runs a stride of 0 only on an axis of size 1");
    const bool is_void = dims[axis] == 1 && stride && (*stride < 1 || *stride > largest_number);
    strides.push_back(is_void ? 0 : parse_size(parts[axis], text, 1));
  }
  return strides;
}

std::string dims_text(const std::vector<Dims>& list) {
  return util::join(list, ":", [](auto& dims) { return fmt::to_string(fmt::join(dims, "x")); });
}

Descriptor parse_descriptor(std::string_view text, const Notation& notation, std::int64_t batch) {
  const Reader reader{text, notation};
  Descriptor descriptor{
      .groups = reader.optional("g", 0, 1),
      .batch = batch > 0 ? batch : reader.optional("mb", 2, 1),
      .input_channels = reader.required("ic"),
      .output_channels = util::contains(notation.keys, "oc") ? reader.required("oc") : 0};
  const auto axes = read_axes(reader, notation);
  for (const auto& axis : axes) {
    descriptor.input.push_back(axis.input);
    if (axis.output > 0) descriptor.output.push_back(axis.output);
    if (axis.kernel == 0) continue;
    descriptor.window.kernel.push_back(axis.kernel);
    descriptor.window.strides.push_back(axis.stride);
    descriptor.window.dilation.push_back(axis.dilation);
    descriptor.window.pad_before.push_back(axis.pad);
    descriptor.window.pad_after.push_back(axis.total_pad() - axis.pad);
  }
  descriptor.text = shortest_text(descriptor, axes);
  for (const auto& [key, usual] : notation.extras) {
    const auto value = reader.has(key)
                           ? util::parse_number<float>(reader.values.at(key)).value_or(-1)
                           : static_cast<float>(usual);
    if (value < 0) refuse("{} needs a number that is not negative", key);
    if (value != usual) descriptor.text += key + float_text(value);
    descriptor.extras[key] = value;
  }
  return descriptor;
}

std::map<std::string, std::int64_t> parse_sizes(std::string_view text, std::string_view keys) {
  std::map<std::string, std::int64_t> sizes;
  for (const auto& [key, value] : split_keys(text, {keys})) sizes[key] = parse_size(value, text, 1);
  return sizes;
}

std::string expand_tag(std::string tag, std::size_t rank) {
  if (tag == "any" || tag == "undef") return "any";
  if (!util::is_word(tag, "")) refuse("'{}' is not a layout", tag);
  const auto letters = std::string("abcdefghijkl").substr(0, rank);
  const auto typed = tag;
  if (const auto x = tag.find('x'); x != std::string::npos) {
    auto rest = letters;
    std::erase_if(rest, [&](char c) { return util::contains(util::lower(tag), {&c, 1}); });
    tag.replace(x, 1, rest);
    if (rank == 1) std::erase(tag, 'b');
  }
  if (tag.find_first_not_of("abcdefghijkl") == std::string::npos &&
      !std::ranges::is_permutation(tag, letters)) {
    refuse("the layout '{}' does not fit a tensor of {}; '{}' would", typed,
           util::counted(rank, "dimension"), letters);
  }
  return tag;
}

}  // namespace upgate::cases
