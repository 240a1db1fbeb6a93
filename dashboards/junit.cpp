#include "dashboards/junit.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "util/text.hpp"

namespace upgate::dashboards {
namespace {
using Json = nlohmann::ordered_json;

// XML cannot hold control characters, nor U+FFFE and U+FFFF, in any form.
std::string xml_text(const Json& value) {
  return util::replace_all(util::printable(value.is_string() ? value.get<std::string>() : ""),
                           {{"&", "&amp;"},
                            {"<", "&lt;"},
                            {">", "&gt;"},
                            {"\"", "&quot;"},
                            {"\n", "&#10;"},
                            {"\xef\xbf\xbe", " "},
                            {"\xef\xbf\xbf", " "}});
}

struct Suite {
  std::string target, tests;
  int count = 0, failures = 0, errors = 0;

  // `element` is "failure", "error" or nothing.
  void add(const std::string& name, std::string_view element, const std::string& message,
           const std::string& detail) {
    ++count;
    failures += element == "failure" ? 1 : 0;
    errors += element == "error" ? 1 : 0;
    const auto inside =
        element.empty() ? fmt::format("<system-out>{}</system-out>", message)
                        : fmt::format(R"(<{0} message="{1}">{2}</{0}>)", element, message, detail);
    tests += fmt::format("    <testcase classname=\"upgate.{}\" name=\"{}\">{}</testcase>\n",
                         target, name, inside);
  }
};

void add_blocking(Suite& suite, const Json& report) {
  for (const auto& finding : report.at("findings")) {
    if (finding.at("blocking") != true) continue;
    const auto subject = finding.at(finding.at("case").is_null() ? "workload" : "case");
    const auto summary = xml_text(finding.at("summary"));
    suite.add(util::trim(xml_text(finding.at("id")) + " " + xml_text(subject)), "failure", summary,
              summary + "\n" + xml_text(finding.at("reproducer")));
  }
}

}  // namespace

std::string junit_xml(const Json& comparison) {
  std::string xml = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"upgate\">\n";
  for (const auto& job : comparison.at("jobs")) {
    Suite suite{xml_text(job.at("target"))};
    const auto& verdict = job.at("verdict");
    const auto reason = util::trim(xml_text(verdict.is_null() ? job.at("state") : verdict) + ": " +
                                   xml_text(job.at("reason")));
    // Anything but a pass or a failure is an error, since CI systems show a skipped test as green.
    suite.add("verdict",
              verdict == "pass"   ? ""
              : verdict == "fail" ? "failure"
                                  : "error",
              reason, reason);
    for (const auto& report : comparison.at("reports")) {
      if (report.at("target") == job.at("target")) add_blocking(suite, report);
    }
    xml += fmt::format(
        "  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\">\n{}  </testsuite>\n",
        suite.target, suite.count, suite.failures, suite.errors, suite.tests);
  }
  return xml + "</testsuites>\n";
}

}  // namespace upgate::dashboards
