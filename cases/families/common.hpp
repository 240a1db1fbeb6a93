#pragma once
#include <map>
#include <string>

#include "cases/attributes.hpp"
#include "cases/line.hpp"
#include "cases/primitives.hpp"
#include "cases/ranges/shape_families.hpp"
#include "cases/shapes.hpp"
#include "cases/verbose/line_writer.hpp"
#include "util/text.hpp"

// The headers and the readers of options that the file of any primitive may need.
// Everything here throws InputError.
namespace upgate::cases::primitives {

using verbose::LineWriter;
using verbose::Memory;

[[nodiscard]] Tensor tensor(const Dims& dims, const std::string& type, const std::string& tag);
[[nodiscard]] Dims joined(Dims first, const Dims& second);
[[nodiscard]] Dims broadcast(Dims first, const Dims& second);
// The size that an option such as --mb gives in place of the descriptor's; 0 without the option.
[[nodiscard]] int override_of(CaseLine& line, const std::string& key);
[[nodiscard]] Descriptor descriptor_of(CaseLine& line, const Notation& notation);
[[nodiscard]] std::vector<Dims> shapes_of(const CaseLine& line, std::size_t least, std::size_t most,
                                          std::string_view example);
[[nodiscard]] Dims shape_of(const CaseLine& line);
// Reads two shapes, of which the second is the first with some sizes 1. `where` ends the error.
[[nodiscard]] std::vector<Dims> whole_and_part(const CaseLine& line, std::string_view example,
                                               std::string_view where);
// Returns the choice. The first choice is the default.
std::string read_direction(CaseLine& line, Problem& problem,
                           std::string_view choices = "FWD_D FWD_I BWD_D",
                           const std::string& option = "dir");
// The types of --sdt and --ddt.
[[nodiscard]] Strings read_side_types(CaseLine& line);
void read_strides(CaseLine& line, const std::vector<Tensor*>& tensors);
// Gives the tensor a plain layout if the mask has any of its axes, and returns those axes.
int run_time_axes(Tensor& tensor, int mask);
void read_in_place(CaseLine& line, Problem& problem);

// Maps benchdnn's short name to oneDNN's name. Either may be typed.
using Algorithms = std::map<std::string, std::string>;
[[nodiscard]] Algorithms prefixed(const std::string& prefix, std::string_view names);
[[nodiscard]] std::string read_algorithm(CaseLine& line, const Algorithms& library_names,
                                         const std::string& usual);

// Older releases have --cfg=u8s8f32 in place of --dt=u8:s8:f32.
void respell_configuration(Respelling& line);

}  // namespace upgate::cases::primitives
