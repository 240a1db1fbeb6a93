#include "cases/verbose/record.hpp"

#include <algorithm>

#include "util/text.hpp"

namespace upgate::cases::verbose {
namespace {

// Chat and issue trackers turn ":abcd:" into a picture, and Markdown escapes underscores.
std::string repaired(std::string_view columns) {
  return util::replace_all(std::string(columns), {{"🔡", ":abcd:"},
                                                  {"🔤", ":abc:"},
                                                  {"🆎", ":ab:"},
                                                  {"🅰", ":a:"},
                                                  {"🅱", ":b:"},
                                                  {"\uFE0F", ""},
                                                  {"\u00A0", " "},
                                                  {"\"", ""},
                                                  {"\\", ""}});
}

std::string without_spaces(const std::string& text) { return util::join(util::words(text), ""); }

// NAME_TYPE:PROPERTIES:KIND:TAG[:STRIDES]:fFLAGS..., with a colon behind the name from 3.6 on.
Memory parse_memory(std::string text) {
  static const auto names = util::words(
      "src_layer src_iter src_fused src wei_layer wei_iter wei_peephole wei_proj wei_fused wei "
      "bia_fused bias bia dst_layer dst_iter dst data ws stats scale shift");
  const auto name_at = [&](std::size_t start) {
    return std::ranges::find_if(
        names, [&](auto& each) { return text.compare(start, each.size(), each) == 0; });
  };
  const bool is_gradient = text.starts_with("diff") && text.size() > 4;
  // A bare "diff" is the gradient of "data".
  if (is_gradient) text = name_at(5) == names.end() ? "data" + text.substr(4) : text.substr(5);
  const auto name = name_at(0);
  if (name == names.end()) refuse_as_damaged();
  const auto mask = text.find("_mask");
  const auto parts = util::split(
      text.substr(0, mask).substr(std::min({name->size() + 1, mask, text.size()})), ':');
  if (parts.size() < 5) refuse_as_damaged();
  Memory memory{.name = *name,
                .type = parts[0],
                .tag = parts[2] == "blocked" ? parts[3] : "",
                .mask = mask == std::string::npos ? "" : text.substr(mask + 5),
                .is_gradient = is_gradient,
                .has_offset = parts[1].find_first_of("o0") != std::string::npos,
                .is_any = util::contains(parts[1], "a"),
                .marks_any = !parts[4].starts_with('f')};
  if (parts[2] == "sparse" && parts[3] != "grouped")
    throw Unreplayable("upgate runs no sparse tensors");
  if (parts[2] == "sparse") memory.tag = parts[3];
  if (memory.marks_any) memory.strides = parts[4];
  const std::size_t flags = memory.marks_any ? 5 : 4;
  memory.has_extra = parts.size() > flags && parts[flags] != "f0";
  return memory;
}

// "nChw16c" is "aBcd16b", and "gOIhw8i8o" is "aBCde8c8b".
std::string tag_of_format(const std::string& format) {
  if (format == "x") return "a";
  std::string axes;
  for (const char axis : std::string_view("gtoncidhw")) {
    if (util::contains(util::lower(format), {&axis, 1})) axes += axis;
  }
  auto tag = format;
  for (char& letter : tag) {
    if (std::isalpha(static_cast<unsigned char>(letter)) == 0) continue;
    const auto axis = axes.find(static_cast<char>(std::tolower(letter)));
    if (axis == std::string::npos) return {};
    letter = static_cast<char>((std::isupper(letter) != 0 ? 'A' : 'a') + axis);
  }
  return tag;
}

// In 0.x, only the implementation's name or the layout of the weights shows the data type.
std::string implied_type(const Record& record, const std::string& memories) {
  const auto& name = record.implementation;
  if (util::contains(name, "int8") || util::contains(name + memories, "s8") ||
      util::contains(memories, "4i16o4i"))
    return "u8";
  return util::contains(record.implementation, "bf16") ? "bf16" : "f32";
}

std::vector<Memory> parse_first_memories(const Record& record, const std::string& text) {
  static const std::map<std::string, std::string> names{
      {"fsrc", "src"},   {"fwei", "wei"}, {"fbia", "bia"}, {"fdst", "dst"},
      {"fdata", "data"}, {"in", "src"},   {"out", "dst"},  {"fmt", "data"}};
  auto type = implied_type(record, text);
  std::vector<Memory> memories;
  for (const auto& item :
       cut_before(text, "fwei: fbia: fdst: fdiff: fws: out: fmt: ddata: dwei:")) {
    const auto parts = util::split(item, ':');
    if (parts.size() != 2) refuse_as_damaged();
    auto format = parts[1];
    if (parts[0] == "dt") type = format;
    if (!names.contains(parts[0]) || format == "undef") continue;
    Memory memory{.name = names.at(parts[0]), .type = type};
    if (type == "u8" && memory.name == "wei") memory.type = "s8";
    if (memory.name == "bia") memory.type = "f32";
    if (parts[0] == "in" || parts[0] == "out") {
      memory.type = format.substr(0, format.find('_'));
      format.erase(0, memory.type.size() + 1);
    }
    memory.has_extra = format.ends_with("_s8s8");
    memory.tag = tag_of_format(util::replace_all(format, "_s8s8", ""));
    memories.push_back(memory);
  }
  return memories;
}

}  // namespace

std::string Memory::layout() const {
  if (tag.empty()) throw Unreplayable("the log does not spell out its layout");
  return tag;
}

std::string Memory::short_layout() const {
  return std::string_view("abcdefghijkl").starts_with(layout()) ? "abx" : tag;
}

const Memory* Record::find(const std::string& name) const {
  return util::find(memories, name, &Memory::name);
}

const Memory& Record::memory(const std::string& name) const {
  const auto* found = find(name) != nullptr ? find(name) : find("data");
  if (found == nullptr) refuse_as_damaged();
  return *found;
}

std::size_t Record::rank(const std::string& name) const {
  const auto& tag = memory(name).tag;
  return std::min(tag.find_first_of("123456789"), tag.size());
}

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
  return util::join(sizes, "", [](auto& size) { return size.first + size.second; });
}

// Early logs have a descriptor such as "mb2ic3ih0" for every primitive, with 0 for a missing axis.
std::string Record::dims() const {
  if (util::is_digit(problem[0])) return problem;
  auto sizes = sizes_of(problem);
  Strings parts;
  for (const auto& key : util::words("x mb ic id ih iw")) {
    if (sizes.contains(key) && sizes[key] != "0") parts.push_back(sizes[key]);
  }
  const auto axes = rank("src");
  // Before 0.17 a log always has four sizes.
  if (axes == 2 && parts.size() > 2) parts.resize(2);
  if (axes != parts.size() && axes > 0) throw Unreplayable(lacks_sizes);
  return util::join(parts, "x");
}

std::string Record::descriptor() const {
  auto sizes = sizes_of(problem);
  const auto axes = rank("src");
  // Early logs print a height of 1 for a problem with one spatial dimension.
  if (axes == 2 || axes == 3)
    std::erase_if(sizes, [](auto& size) {
      return size.first.ends_with('h') || size.first + size.second == "iw0";
    });
  if (axes == 5 && !sizes.contains("id")) throw Unreplayable(lacks_sizes);
  // Before 3.0, oh and ow are those of the fused depthwise layer's output.
  if (util::contains(attributes, "dw"))
    std::erase_if(sizes, [](auto& size) { return size.first == "oh" || size.first == "ow"; });
  return problem_of(sizes);
}

Curve logged_curve(Curve logged) {
  // A log rounds to six digits.
  if (logged.alpha == "0.166667") logged.alpha = "0.16666667";
  return modern_curve(std::move(logged));
}

Strings cut_before(const std::string& text, std::string_view words, std::string_view not_after) {
  std::vector<std::size_t> cuts{text.size()};
  for (const auto& word : util::words(words)) {
    for (auto at = text.find(word, 1); at != std::string::npos; at = text.find(word, at + 1)) {
      if (not_after.find(text[at - 1]) == std::string_view::npos) cuts.push_back(at);
    }
  }
  std::ranges::sort(cuts);
  Strings parts;
  for (std::size_t from = 0; const auto cut : cuts) {
    if (cut > from) parts.push_back(text.substr(from, cut - from));
    from = cut;
  }
  return parts;
}

bool same_layout(std::string first, std::string second, const Dims& dims) {
  const auto is_unit = [&](char c) {
    return c >= 'a' && c < 'a' + std::ssize(dims) && dims[c - 'a'] == 1;
  };
  for (auto* tag : {&first, &second}) {
    const auto blocks = std::ranges::find_if(*tag, util::is_digit);
    tag->erase(std::remove_if(tag->begin(), blocks, is_unit), blocks);
  }
  return first == second;
}

bool has_no_gaps(const Memory& memory, const Dims& dims) {
  const auto strides = util::split(memory.strides, 'x');
  if (strides.size() != dims.size() || memory.tag.size() != dims.size()) return false;
  std::int64_t dense = 1;
  for (const char letter : std::string(memory.tag.rbegin(), memory.tag.rend())) {
    const auto axis = static_cast<std::size_t>(letter - 'a');
    if (axis >= dims.size()) return false;
    if (dims[axis] > 1 && util::parse_number<std::int64_t>(strides[axis]) != dense) return false;
    dense *= dims[axis];
  }
  return true;
}

Record parse_record(std::string_view columns) {
  auto parts = util::split(repaired(columns), ',');
  if (parts.size() == 7 && parts[1] == "gemm_api") parts.insert(parts.begin() + 6, "");
  const auto count = parts.size();
  if (count == 6) parts.insert(parts.begin(), "cpu");
  if (count < 8) parts.insert(parts.begin() + 5, "");
  Record record{.is_first_era = count == 6,
                .has_attributes = count == 8,
                .primitive = parts[1],
                .implementation = parts[2],
                .propagation = parts[3],
                .attributes = without_spaces(parts[5]),
                .auxiliary = without_spaces(parts[6]),
                .problem = without_spaces(parts[7]),
                .shapes = util::words(parts[7])};
  if (!util::is_word(record.primitive, "_") || !util::is_word(record.propagation, "_") ||
      !util::is_word(record.implementation + "_", "_:+.") ||
      !util::is_word(record.problem, "_:.*+-"))
    refuse_as_damaged();
  const auto memories = without_spaces(parts[4]);
  if (record.is_first_era) {
    record.memories = parse_first_memories(record, memories);
    return record;
  }
  for (const auto& item :
       cut_before(memories, "src wei bia dst diff data ws stats scale shift", "_")) {
    if (auto memory = parse_memory(item); memory.type != "undef")
      (memory.is_gradient ? record.gradients : record.memories).push_back(std::move(memory));
  }
  return record;
}

}  // namespace upgate::cases::verbose
