#include "cases/families/unary.hpp"

namespace upgate::cases::primitives {

Dims source_of(const Descriptor& shape) {
  return joined({shape.batch, shape.input_channels}, shape.input);
}

Dims destination_of(const Descriptor& shape) {
  return joined({shape.batch, shape.input_channels}, shape.output);
}

Dims batched_shape_of(CaseLine& line) {
  auto dims = shape_of(line);
  if (const int batch = override_of(line, "mb"); batch > 0) dims[0] = batch;
  return dims;
}

void set_unary(Problem& problem, const Dims& dims, const Strings& types, const Strings& tags) {
  problem.sources = {tensor(dims, types.front(), tags.front())};
  problem.destination =
      tensor(dims, types.back(), tags.back() == "any" ? tags.front() : tags.back());
}

void read_same_shape(CaseLine& line, Problem& problem, const Dims& dims) {
  read_direction(line, problem);
  const auto types = line.types("dt", 1);
  set_unary(problem, dims, types, line.tags("tag", 1, "abx"));
}

void read_normalization(CaseLine& line, Problem& problem, const Dims& dims,
                        std::string_view flags) {
  read_direction(line, problem, "FWD_D FWD_I BWD_D BWD_DW");
  const auto types = line.types("dt", 2);
  set_unary(problem, dims, types, line.tags("tag", 2, "abx"));
  // Older releases have S for a scale and a shift together.
  const auto typed = util::replace_all(util::upper(line.take("flags")), "S", "CH");
  if (typed != "NONE" && typed.find_first_not_of(flags) != std::string::npos)
    refuse("--flags takes the letters {}", flags);
  std::ranges::copy_if(flags, std::back_inserter(problem.flags),
                       [&](char flag) { return util::contains(typed, {&flag, 1}); });
  line.keep("flags", problem.flags);
  read_in_place(line, problem);
}

void respell_side_types(Respelling& line) {
  const auto type = line.extract("dt");
  for (const auto* name : {"sdt", "ddt"}) line.set(name, type, "dt");
}

void add_data(LineWriter& line, const char* type_option) {
  line.add_direction();
  line.add(type_option, line.memory("src").type);
  line.add("tag", line.memory("src").short_layout());
}

void add_both_types(LineWriter& line) {
  line.add("dt", line.memory("src").type + ":" + line.memory("dst").type);
}

void add_destination_layout(LineWriter& line, const std::string& descriptor) {
  const auto* destination = line.record.find("dst");
  if (destination == nullptr || destination->is_any) return;
  auto sizes = verbose::sizes_of(descriptor);
  Dims dims;
  for (const auto* key : {"mb", "ic", "od", "oh", "ow"}) {
    if (sizes.contains(key)) dims.push_back(util::parse_number<int>(sizes[key]).value_or(0));
  }
  if (!verbose::same_layout(line.memory("src").tag, destination->layout(), dims))
    line.add("dtag", destination->tag);
}

void add_normalization(LineWriter& line) {
  add_data(line);
  add_both_types(line);
  if (line.memory("dst").tag != line.memory("src").tag)
    line.add("tag", line.memory("src").short_layout() + ":" + line.memory("dst").layout());
  auto flags = util::replace_all(line.auxiliary("flags"), "S", "CH");
  if (const auto bits = util::parse_number<unsigned>(flags)) {
    if (*bits > 7) verbose::refuse_as_damaged();
    flags = fmt::format("{}{}{}", (*bits & 1U) != 0 ? "G" : "", (*bits & 2U) != 0 ? "CH" : "",
                        (*bits & 4U) != 0 ? "R" : "");
  }
  if (!flags.empty()) line.add("flags", flags);
}

std::string normalization_from_log(LineWriter& line) {
  add_normalization(line);
  return line.record.descriptor();
}

Signature normalization_signature(const std::string& own) {
  return {"$prop src dst", "$prop diff_src diff_dst src", own + " $epsilon $flags"};
}

}  // namespace upgate::cases::primitives
