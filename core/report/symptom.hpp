#pragma once
#include <array>
#include <string>

#include "core/json/fields.hpp"
#include "core/protocol/worker.hpp"
#include "util/aliases.hpp"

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
  Strings backtrace;
  Strings trace;           // the last lines that the library or the command printed
  std::string exit;        // of a death: "SIGSEGV", or the exit code in words
  cases::Dims index;       // of a wrong value: the first wrong element
  std::string unfinished;  // of a command: the last primitive that was created and had not run

  // How reports spell the symptom.
  [[nodiscard]] std::string name() const {
    return kind == SymptomKind::death ? exit : name_of(kind);
  }
  [[nodiscard]] bool is_like(const Symptom& other) const {
    return kind == other.kind && exit == other.exit;
  }

  static void json_fields(auto& self, auto& json) {
    auto name = self.name();
    json("name", name);
    json.restored(self.kind, from_name<SymptomKind>(name).value_or(SymptomKind::death));
    json.restored(self.exit, self.kind == SymptomKind::death ? name : "");
    json("step", self.phase);
    json.nullable("kernel", self.kernel);
    UPGATE_FIELDS(json, backtrace, trace);
    json.if_set("unfinished", self.unfinished);
    json.unstored(self.index);
  }
};

}  // namespace upgate::core
