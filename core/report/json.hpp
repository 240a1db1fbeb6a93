#pragma once
#include <nlohmann/json_fwd.hpp>
#include <string>

#include "core/report/calibration.hpp"
#include "core/report/report.hpp"
#include "core/report/review.hpp"
#include "core/versions/pin.hpp"
#include "core/workload.hpp"

// The Contract's JSON forms. Fields may be added, and never renamed or removed.
namespace upgate::core {

[[nodiscard]] std::string to_json(const Report& report);
// The same on one line, to be stored.
[[nodiscard]] std::string to_compact_json(const Report& report);
// What a page needs to list its cases, in a fraction of the size: no samples, traces or costs.
[[nodiscard]] std::string overview_json(const Report& report);
[[nodiscard]] std::string to_json(const ApiChanges& api);
[[nodiscard]] std::string to_json(const Sweep& sweep);
[[nodiscard]] std::string to_json(const Calibration& calibration);
[[nodiscard]] std::string to_json(const Workload& workload);
[[nodiscard]] std::string to_json(const PinChanges& changes);
[[nodiscard]] std::string json_of_review(const Review& review,
                                         const std::optional<PinChanges>& changes);

// Indented, with a last newline. Bytes that are not UTF-8 become U+FFFD.
[[nodiscard]] std::string json_text(const nlohmann::ordered_json& value);
// The same on one line, without the newline.
[[nodiscard]] std::string json_line(const nlohmann::json& value);

}  // namespace upgate::core
