#include "cases/families/common.hpp"

namespace upgate::cases::primitives {

Tensor tensor(const Dims& dims, const std::string& type, const std::string& tag) {
  check_size(dims);
  return {dims, type, expand_tag(tag, dims.size())};
}

Dims joined(Dims first, const Dims& second) {
  util::append(first, second);
  return first;
}

int override_of(CaseLine& line, const std::string& key) {
  const auto size = util::parse_number<int>(line.take(key, "0"));
  if (!size || *size < 0) refuse("--{} needs a size", key);
  return *size;
}

Descriptor descriptor_of(CaseLine& line, const Notation& notation) {
  return parse_descriptor(line.descriptor(), notation, override_of(line, "mb"));
}

std::vector<Dims> shapes_of(const CaseLine& line, std::size_t least, std::size_t most,
                            std::string_view example) {
  auto list = parse_dims_list(line.descriptor());
  if (list.size() < least || list.size() > most)
    refuse("--{} takes shapes such as {}", line.driver(), example);
  return list;
}

Dims shape_of(const CaseLine& line) { return shapes_of(line, 1, 1, "8x64x28x28").front(); }

std::vector<Dims> whole_and_part(const CaseLine& line, std::string_view example,
                                 std::string_view where) {
  auto shapes = shapes_of(line, 2, 2, example);
  if (shapes[0].size() != shapes[1].size() || broadcast(shapes[0], shapes[1]) != shapes[0])
    refuse("the second shape must be the first, with a 1 wherever {}", where);
  return shapes;
}

Dims broadcast(Dims first, const Dims& second) {
  for (std::size_t axis = 0; axis < first.size(); ++axis) {
    if (first[axis] != second[axis] && std::min(first[axis], second[axis]) != 1)
      refuse("the sizes {} and {} do not broadcast", first[axis], second[axis]);
    first[axis] = std::max(first[axis], second[axis]);
  }
  return first;
}

std::string read_direction(CaseLine& line, Problem& problem, std::string_view choices,
                           const std::string& option) {
  auto direction = line.choice(option, choices);
  problem.training = direction != "FWD_I";
  problem.data_gradient = direction.starts_with("BWD_D");
  problem.weights_gradient = direction.starts_with("BWD_W") || direction == "BWD_DW";
  return direction;
}

Strings read_side_types(CaseLine& line) { return {line.type("sdt"), line.type("ddt")}; }

std::string read_algorithm(CaseLine& line, const Algorithms& library_names,
                           const std::string& usual) {
  const auto typed = line.take("alg", usual);
  std::string choices;
  for (const auto& [name, library_name] : library_names) {
    choices += name + " ";
    if (util::lower(typed) != util::lower(name) && util::lower(typed) != library_name) continue;
    line.keep("alg", name, usual);
    return library_name;
  }
  refuse_choice("--alg", typed, choices);
}

Algorithms prefixed(const std::string& prefix, std::string_view names) {
  Algorithms algorithms;
  for (const auto& name : util::words(names)) algorithms[name] = prefix + name;
  return algorithms;
}

void read_strides(CaseLine& line, const std::vector<Tensor*>& tensors) {
  const auto typed = line.take("strides");
  if (typed.empty()) return;
  auto parts = util::split(typed, ':');
  if (parts.size() != tensors.size())
    refuse("--strides needs {} parts, joined by ':'", tensors.size());
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (parts[i].empty()) continue;
    auto& strides = tensors[i]->strides = parse_strides(parts[i], tensors[i]->dims);
    if (util::has(strides, 0)) parts[i] = dims_text({strides});
  }
  line.keep("strides", util::join(parts, ":"));
}

int run_time_axes(Tensor& tensor, int mask) {
  mask &= (1 << tensor.dims.size()) - 1;
  if (mask == 0) return 0;
  if (tensor.is_any()) tensor.tag = expand_tag("abx", tensor.dims.size());
  if (strides_of(tensor).empty())
    refuse("sizes that come at run time need a plain layout, and not {}", tensor.tag);
  return mask;
}

void read_in_place(CaseLine& line, Problem& problem) {
  problem.in_place = line.choice("inplace", "false true") == "true";
}

// A suffix such as "_wino" only chose benchdnn's data and tolerance.
void respell_configuration(Respelling& line) {
  if (!line.options.contains("cfg")) return;
  line.is_old = true;
  const auto name = line.extract("cfg");
  std::string types;
  for (const char c : util::lower(name.substr(0, name.find('_')))) {
    if (!types.empty() && util::is_digit(types.back()) && !util::is_digit(c)) types += ':';
    types += c;
  }
  line.set("dt", types, "cfg");
}

}  // namespace upgate::cases::primitives
