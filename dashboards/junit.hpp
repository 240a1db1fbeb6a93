#pragma once
#include <nlohmann/json_fwd.hpp>
#include <string>

// The JUnit output, for CI systems.
namespace upgate::dashboards {

// Turns a comparison's JSON from the API into JUnit XML for a CI system. Each target is a suite,
// with one test for its verdict and one for each blocking finding.
[[nodiscard]] std::string junit_xml(const nlohmann::ordered_json& comparison);

}  // namespace upgate::dashboards
