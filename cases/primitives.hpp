#pragma once
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "cases/cpp_call.hpp"
#include "cases/ranges/ranges.hpp"

// The table of primitives. Each has one record, in cases/primitives/NAME.cpp, of how it is written.
// kernels/primitives/ says how it is computed.
namespace upgate::cases {

class CaseLine;
struct Respelling;
namespace verbose {
class LineWriter;
}

// A problem's tensors, by their names in a verbose log.
using NamedTensors = std::map<std::string, Tensor>;

// The axis that benchdnn's policy per_oc stands for.
enum class ChannelAxis {
  second,
  last,
  // The last axis, also for per_dim_1 and for weights. For a binary post-op it is the second.
  columns
};

// A primitive needs `name`, `parse`, `from_log`, a signature, `suite` and `ranges`. The rest is
// optional.
struct Primitive {
  std::string_view name;                 // benchdnn's driver, which is also Problem::kind
  std::string_view library_name = name;  // in logs, in C++ and, in capitals, in build options

  // Fills in the problem, and returns the shortest form of the descriptor. Throws InputError.
  std::string (*parse)(CaseLine&, Problem&) = nullptr;
  // Rewrites options that other releases of benchdnn spell differently.
  void (*respell)(Respelling&) = nullptr;
  // The same for a descriptor. Every word of a line is passed, whatever its primitive is.
  std::string (*respell_descriptor)(const std::string& word) = nullptr;
  // Runs after the attributes are parsed, to refuse those that the API lacks. Throws InputError.
  void (*finish)(Problem&) = nullptr;
  std::string_view own_option;    // an option that upgate takes and benchdnn refuses
  std::string_view other_driver;  // if benchdnn lacks this one: the driver with the same problem

  // Adds the options for an execution line, and returns the descriptor. Throws Unreplayable.
  std::string (*from_log)(verbose::LineWriter&) = nullptr;
  std::string_view other_log_name;
  // Adds the tensors that a log may name beside the sources, weights, bias and destination.
  void (*name_tensors)(const Problem&, NamedTensors&) = nullptr;

  Signature signature;
  Signature (*signature_of)(const Problem&) = nullptr;  // if the signature varies

  // For a call that has no primitive descriptor, in place of a signature: C++ statements that
  // define `run`, which makes the call on the memories in `args`.
  std::string (*statements)(const Problem&) = nullptr;

  bool has_build_option = true;  // DNNL_ENABLE_PRIMITIVE takes its name
  std::string_view also_builds;  // the build options of primitives that its implementations call

  bool takes_attributes = true;
  bool has_weights = false;            // attributes may name them, as "wei"
  bool scales_both_sources = false;    // scales are for "src" and "src1", and not for "dst"
  bool scales_parts = false;           // scales are for "msrc0", "msrc1" and so on
  bool quantises = false;              // it takes zero points, and any scale may vary along axes
  bool fuses_depthwise = false;        // it takes the post-op dw
  bool lays_out_post_operand = false;  // the library can lay out a binary post-op's operand
  bool is_transposed = false;          // its window slides over the source
  bool is_graph = false;               // it needs a build with the graph API
  bool has_f32_gradients = false;      // whatever the forward types are
  ChannelAxis channel_axis = ChannelAxis::second;

  // Its tables in the kernel suite, in parts that are joined. See workloads/builtin/suite.hpp.
  std::vector<std::string_view> suite;
  RangeTable ranges;
};

// In the order of the kernel suite.
[[nodiscard]] const std::vector<Primitive>& all_primitives();
// Null if upgate has no primitive of that name.
[[nodiscard]] const Primitive* find_primitive(std::string_view name);
// Throws InputError, with the valid names, if upgate has no such primitive.
[[nodiscard]] const Primitive& primitive_named(std::string_view name);

}  // namespace upgate::cases
