#include <fmt/format.h>

#include <algorithm>

#include "cases/attributes.hpp"
#include "cases/drivers.hpp"
#include "util/error.hpp"
#include "util/text.hpp"

// Primitives that combine or copy tensors.
namespace upgate::cases::drivers {

std::string binary(CaseLine& line, Problem& problem) {
  auto shapes = shapes_of(line, 2, 2, "8x64x28x28:1x64x1x1");
  if (shapes[1].size() > shapes[0].size())
    throw util::InputError("the second shape has more dimensions");
  shapes[1].resize(shapes[0].size(), 1);
  const auto types = line.types("sdt", 2, "f32:f32");
  const auto destination_type = line.types("ddt", 1)[0];
  const auto tags = line.tags("stag", 2, "abx:any");
  // oneDNN 2.0 cannot choose the second source's layout itself.
  problem.sources = {tensor(shapes[0], types[0], tags[0]),
                     tensor(shapes[1], types[1], tags[1] == "any" ? tags[0] : tags[1])};
  problem.destination =
      tensor(broadcast(shapes[0], shapes[1]), destination_type, line.tag("dtag", "any"));
  problem.algorithm = read_algorithm(line, prefixed("binary_", binary_algorithms), "add");
  read_in_place(line, problem);
  return dims_text(shapes);
}

std::string prelu(CaseLine& line, Problem& problem) {
  const auto shapes = shapes_of(line, 2, 2, "8x64x28x28:1x64x1x1");
  if (shapes[0].size() != shapes[1].size() || broadcast(shapes[0], shapes[1]) != shapes[0])
    throw util::InputError(
        "the second shape must be the first, with a 1 wherever slopes are shared");
  read_direction(line, problem, "FWD_D FWD_I BWD_DW");
  const auto types = line.types("sdt", 2, "f32:f32");
  const auto tags = line.tags("stag", 2, "abx:any");
  problem.sources = {tensor(shapes[0], types[0], tags[0]), tensor(shapes[1], types[1], tags[1])};
  problem.destination = problem.sources[0];
  return dims_text(shapes);
}

std::string sum(CaseLine& line, Problem& problem) {
  const auto dims = shape_of(line);
  const auto types = line.types("sdt", 0, "f32:f32");
  const auto destination_type = line.types("ddt", 1)[0];
  const auto tags = line.tags("stag", types.size(), "abx");
  problem.destination = tensor(dims, destination_type, line.tag("dtag", "undef"));
  const auto scales = line.tags("scales", types.size(), "1");
  for (std::size_t i = 0; i < types.size(); ++i) {
    problem.sources.push_back(tensor(dims, types[i], tags[i]));
    problem.addend_scales.push_back(parse_float("--scales", scales[i]));
  }
  read_in_place(line, problem);
  return dims_text({dims});
}

std::string concat(CaseLine& line, Problem& problem) {
  constexpr std::size_t most_sources = 512;
  const auto shapes = shapes_of(line, 2, most_sources, "8x16x28x28:8x48x28x28");
  const std::vector types{line.types("sdt", 1)[0], line.types("ddt", 1)[0]};
  const auto tags = line.tags("stag", shapes.size(), "abx");
  const auto destination_tag = line.tag("dtag", "undef");
  const int axis = problem.axis = line.integer("axis", 1, static_cast<int>(shapes[0].size()) - 1);
  auto whole = shapes[0];
  whole[axis] = 0;
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    problem.sources.push_back(tensor(shapes[i], types[0], tags[i]));
    if (shapes[i].size() != whole.size() ||
        masked(shapes[i], ~(1 << axis)) != masked(whole, ~(1 << axis)))
      throw util::InputError("the shapes may differ only along the axis");
    whole[axis] += shapes[i][axis];
  }
  problem.destination = tensor(whole, types[1], destination_tag);
  return dims_text(shapes);
}

std::string reorder(CaseLine& line, Problem& problem) {
  const auto dims = shape_of(line);
  const std::vector types{line.types("sdt", 1)[0], line.types("ddt", 1)[0]};
  const auto source_tag = line.tag("stag", "abx");
  const auto destination_tag = line.tag("dtag", "abx");
  problem.sources = {tensor(dims, types[0], source_tag)};
  problem.destination =
      tensor(dims, types[1], destination_tag == "any" ? source_tag : destination_tag);
  read_strides(line, {problem.sources.data(), &problem.destination});
  return dims_text({dims});
}

}  // namespace upgate::cases::drivers
