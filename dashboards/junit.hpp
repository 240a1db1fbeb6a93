#pragma once
#include <nlohmann/json_fwd.hpp>
#include <string>

namespace upgate::dashboards {

// A comparison, as the API gives it, for a CI system's page of tests. Each target is a suite: one
// test for its verdict, and one for each finding that blocks.
[[nodiscard]] std::string junit_xml(const nlohmann::ordered_json& comparison);

}  // namespace upgate::dashboards
