#pragma once
#include <optional>
#include <string_view>

#include "cases/case.hpp"

// The line that a verbose log has for a partition of the graph API.
namespace upgate::cases::verbose {

struct Attention {
  Case replay;
  Strings notes;  // how the replay may differ from the logged call

  // Whether the library may run this primitive inside the partition. Takes an execution line's
  // columns, up to its problem.
  [[nodiscard]] bool may_contain(std::string_view columns) const;
};

// Takes the columns from the engine on. Empty unless the partition is attention that --sdpa runs.
[[nodiscard]] std::optional<Attention> logged_attention(std::string_view columns);

// Such as "sdp_decomp_kernel_t"; empty if the line names none, as before 3.6.
[[nodiscard]] std::string partition_kernel(std::string_view line);

}  // namespace upgate::cases::verbose
