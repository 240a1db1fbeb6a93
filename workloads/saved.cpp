#include "workloads/saved.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/json/writer.hpp"
#include "util/error.hpp"
#include "util/text.hpp"
#include "workloads/json_outline.hpp"
#include "workloads/own_outputs.hpp"
#include "workloads/tally.hpp"

namespace upgate::workloads {
namespace {
using Json = nlohmann::json;  // ordered_json takes quadratic time to read many keys
using OrderedJson = nlohmann::ordered_json;

constexpr int format = 1, deepest = 8;

std::string one_line(const auto& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string list_text(const OrderedJson& values) {
  std::string lines;
  for (const auto& value : values) lines += (lines.empty() ? "    " : ",\n    ") + one_line(value);
  return lines.empty() ? "[]" : "[\n" + lines + "\n  ]";
}

OrderedJson counted_json(std::int64_t calls, util::Milliseconds logged) {
  OrderedJson json{{"calls", calls}};
  if (logged.count() > 0) json["logged_ms"] = std::round(logged.count() * 1e4) / 1e4;
  return json;
}

// A place names the file that the workload came from.
std::string without_place(const std::string& text) {
  return text.substr(0, std::min(text.find(" (first at "), text.find(", first at ")));
}

void count_entry(const Json& entry, Tally::Count& count) {
  const auto& calls = entry.at("calls");
  if (!calls.is_number() || calls < 1 || calls > Tally::most_calls ||
      calls != calls.get<std::int64_t>())
    throw util::InputError("'calls' is {}, and needs a whole number from 1 to 10^12",
                           one_line(calls).substr(0, 40));
  const auto logged = entry.value("logged_ms", Json());
  count.add(calls,
            util::Milliseconds(logged.is_null() ? 0 : std::clamp(logged.get<double>(), 0.0, 1e15)));
}

core::Provenance provenance_of(const Json& json) {
  const auto text = [&](const char* key) {
    const auto value = json.value(key, Json());
    return value.is_null() ? "" : value.get<std::string>().substr(0, 40);
  };
  const auto share = [&](const char* key) {
    const auto value = json.value(key, Json());
    if (value.is_null()) return 0.0;
    if (!value.is_number() || value < 0 || value > 1)
      throw util::InputError("'{}' is {}, and needs a number from 0 to 1", key,
                             one_line(value).substr(0, 40));
    return value.get<double>();
  };
  return {text("version"), text("threading"), text("isa"), share("share"),
          share("share_once_started")};
}

core::Workload workload_of(const Json& json) {
  if (json.value("format", Json(format)) != format)
    throw util::InputError("its format is not {}, so a later upgate wrote it", format);
  // A mistyped "private" must not make it public.
  const auto keys =
      util::words("format private cases skipped notes recorded name id multiply_adds replayed");
  for (const auto& [key, value] : json.items()) {
    if (!util::has(keys, key))
      throw util::InputError("it has an unknown key '{}'. Did you mean '{}'? Correct it",
                             key.substr(0, 40), util::nearest(key.substr(0, 40), keys));
  }
  Tally tally;
  for (const auto& entry : json.at("cases"))
    count_entry(entry, tally.replay(entry.at("id"), entry.value("layer", ""),
                                    entry.value("implementation", "")));
  for (const auto& entry : json.value("skipped", Json::array()))
    count_entry(entry,
                tally.skip(entry.at("reason"), core::skip_kind_of_stored(entry.at("reason"))));
  for (const auto& note : json.value("notes", Json::array())) tally.note(note);
  auto workload = std::move(tally).finish(Tally::most_listed_cases);
  if (const auto recorded = json.value("recorded", Json()); !recorded.is_null())
    workload.facts.recorded = provenance_of(recorded);
  workload.facts.is_private = json.value("private", false);
  return workload;
}

}  // namespace

std::string saved_text(const core::Workload& workload) {
  auto cases = OrderedJson::array();
  for (const auto& use : uses_of(workload)) {
    auto& entry = cases.emplace_back(counted_json(use.calls, use.logged));
    entry["id"] = use.case_id;
    if (!use.implementation.empty()) entry["implementation"] = use.implementation;
  }
  auto skipped = OrderedJson::array();
  for (const auto& [reason, calls, logged, kind] : workload.facts.skipped)
    skipped.emplace_back(counted_json(calls, logged))["reason"] = without_place(reason);
  const auto notes = util::map(workload.facts.notes, without_place);
  const auto& recorded = workload.facts.recorded;
  const auto provenance =
      recorded ? "  \"recorded\": " + one_line(core::json::write(*recorded)) + ",\n" : "";
  return fmt::format(
      "{{\n  \"format\": {},\n  \"private\": {},\n{}  \"cases\": {},\n  \"skipped\": {},\n  "
      "\"notes\": {}\n}}\n",
      format, workload.facts.is_private, provenance, list_text(cases), list_text(skipped),
      list_text(notes));
}

core::Workload read_saved(const std::string& text, const std::string& file) {
  refuse_if_report(text, file);
  std::string cause;
  try {
    // The parser's own callback could check this, but takes quadratic time on a list of objects.
    if (outline_of(text, deepest).is_too_deep)
      throw util::InputError("it is nested over {} deep", deepest);
    return workload_of(Json::parse(text, nullptr, true, true));
  } catch (const Json::exception& error) {
    cause = error.what();
    cause = cause.substr(cause.find("] ") + 2, 300);
  } catch (const util::InputError& error) {
    cause = error.what();
  }
  throw util::InputError(
      "cannot use '{}' as a saved workload: {}.\n'upgate workload import' writes one.", file,
      cause);
}

}  // namespace upgate::workloads
