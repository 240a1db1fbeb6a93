#pragma once
#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "core/json/fields.hpp"
#include "core/protocol/worker.hpp"

// What is known of a crash, a hang or a wrong result.
namespace upgate::core {

namespace protocol {
constexpr auto names_of(Phase /*phase*/) {
  return std::array{"", "load", "create", "reorder", "execute", "check", "exit", "build", "run"};
}
// Symptom::name() gives a death the name of its signal or exit code.
constexpr auto names_of(SymptomKind /*kind*/) {
  return std::array{"",      "value", "unwritten", "overrun", "padding",
                    "input", "hang",  "nonsense",  ""};
}
}  // namespace protocol

using protocol::Phase;
using protocol::SymptomKind;

struct Symptom {
  SymptomKind kind = SymptomKind::none;
  Phase phase = Phase::unknown;
  std::string kernel;  // the JIT kernel that was running
  std::vector<std::string> backtrace;
  std::vector<std::string> trace;  // the last lines that the library or the command printed
  std::string exit;                // of a death: "SIGSEGV", or the exit code in words
  cases::Dims index;               // of a wrong value: the first wrong element

  // How reports spell the symptom.
  [[nodiscard]] std::string name() const {
    return kind == SymptomKind::death ? exit : name_of(kind);
  }
  [[nodiscard]] bool is_like(const Symptom& other) const {
    return kind == other.kind && exit == other.exit;
  }

  // The inverse of name().
  [[nodiscard]] static SymptomKind kind_named(const std::string& name) {
    const auto names = names_of(SymptomKind{});
    const auto* const found = std::ranges::find(names, name);
    return found == names.end() ? SymptomKind::death
                                : static_cast<SymptomKind>(found - names.begin());
  }

  static void json_fields(auto& self, auto& json) {
    auto name = self.name();
    json("name", name);
    json.restored(self.kind, kind_named(name));
    json.restored(self.exit, self.kind == SymptomKind::death ? name : "");
    json("step", self.phase);
    json.nullable("kernel", self.kernel);
    json("backtrace", self.backtrace);
    json("trace", self.trace);
    json.unstored(self.index);
  }
};

}  // namespace upgate::core
