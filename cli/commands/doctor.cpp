#include "runners/machine/doctor.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/commands/local.hpp"
#include "cli/output.hpp"
#include "core/report/json.hpp"
#include "util/text.hpp"

namespace upgate::cli {

int doctor(const std::optional<std::string>& json) {
  const Output output(json);
  auto checks = nlohmann::ordered_json::array();
  std::string text;
  bool is_ready = true;
  for (const auto& [name, needed_for, works, detail] : runners::diagnose()) {
    const bool is_required = needed_for.empty();
    is_ready = is_ready && (works || !is_required);
    const auto* lack = is_required ? "FAIL" : "lacks";
    const auto lines =
        works || is_required ? detail : fmt::format("only for {}\n{}", needed_for, detail);
    text += fmt::format("{:<7}{:<12}{}\n", works ? "ok" : lack, name,
                        util::replace_all(lines, "\n", fmt::format("\n{:19}", "")));
    checks.push_back(
        {{"name", name}, {"ok", works}, {"required", is_required}, {"detail", detail}});
  }
  text += is_ready ? "\nComparisons can run here.\n"
                   : "\nNo comparison can run until each FAIL is mended.\n";
  output.write(util::printable(text), core::json_text({{"ready", is_ready}, {"checks", checks}}));
  return is_ready ? 0 : 1;
}

}  // namespace upgate::cli
