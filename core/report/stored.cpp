// Reads reports and searches back from their JSON. A page does so for every request, hence
// simdjson.
#include <fmt/core.h>
#include <simdjson.h>

#include "core/report/search.hpp"
#include "util/error.hpp"

namespace upgate::core {
namespace {

// A value that may be null or absent, as a field is in reports from before it was added.
class Stored {
 public:
  Stored() = default;
  explicit Stored(simdjson::dom::element value) : value_(value), is_there_(!value.is_null()) {}

  explicit operator bool() const { return is_there_; }

  [[nodiscard]] bool has(std::string_view key) const {
    return is_there_ && value_[key].error() == simdjson::SUCCESS;
  }

  Stored operator[](std::string_view key) const {
    if (!is_there_) return {};
    auto found = value_[key];
    return found.error() == simdjson::NO_SUCH_FIELD ? Stored() : Stored(found.value());
  }

  template <class Value, class Written = Value>
  [[nodiscard]] std::optional<Value> as() const {
    return is_there_ ? std::optional(Value(value_.get<Written>().value())) : std::nullopt;
  }

  [[nodiscard]] std::string text() const {
    return std::string(as<std::string_view>().value_or(""));
  }
  [[nodiscard]] bool flag() const { return as<bool>().value_or(false); }
  [[nodiscard]] double real() const { return as<double>().value_or(0); }
  [[nodiscard]] std::int64_t count() const { return as<std::int64_t>().value_or(0); }

  template <class Enum>
  [[nodiscard]] Enum name(Enum last) const {
    const auto written = as<std::string_view>().value_or("");
    for (int index = 0; index <= static_cast<int>(last); ++index) {
      if (written == name_of(static_cast<Enum>(index))) return static_cast<Enum>(index);
    }
    throw util::InputError(fmt::format("the report has the unknown word '{:.40}'", written));
  }

  template <class Read>
  [[nodiscard]] auto list(const Read& read) const {
    std::vector<std::invoke_result_t<Read, Stored>> values;
    if (!is_there_) return values;
    const auto array = value_.get_array().value();
    values.reserve(array.size());
    for (const auto each : array) values.push_back(std::invoke(read, Stored(each)));
    return values;
  }

  [[nodiscard]] std::vector<std::string> texts() const { return list(&Stored::text); }

  template <class Read>
  [[nodiscard]] auto sides(const Read& read) const {
    return Sides<std::invoke_result_t<Read, Stored>>{std::invoke(read, (*this)["baseline"]),
                                                     std::invoke(read, (*this)["candidate"])};
  }

 private:
  simdjson::dom::element value_;
  bool is_there_ = false;
};

Symptom stored_symptom(const Stored& json) {
  if (!json) return {};
  return {json["name"].text(), json["step"].text(), json["kernel"].text(),
          json["backtrace"].texts(), json["trace"].texts()};
}

Side stored_side(const Stored& json) {
  if (!json) return {};
  Side side{.status = json["status"].name(Status::not_run),
            .detail = json["detail"].text(),
            .implementation = json["implementation"].text(),
            .trace = json["trace"].text(),
            .peak_memory = json["peak_memory_bytes"].as<std::int64_t>(),
            .scratchpad = json["scratchpad_bytes"].as<std::int64_t>(),
            .symptom = stored_symptom(json["symptom"]),
            .launches = static_cast<int>(json["launches"].count()),
            .failures = static_cast<int>(json["failures"].count()),
            .created = json["created"].flag()};
  using protocol::Outcome;
  if (const auto checked = json["checked"].text(); !checked.empty())
    side.checked = checked == "all"       ? Outcome::all
                   : checked == "sampled" ? Outcome::sampled
                                          : Outcome::none;
  side.sizes = json["buffers"].list([](const Stored& each) {
    return protocol::BufferSize{each["operand"].text(), each["layout"].text(),
                                each["bytes"].count()};
  });
  return side;
}

// Its times stand with the result's sides.
Speed stored_speed(const Stored& json, const Sides<Stored>& sides = {},
                   std::string_view time_key = {}) {
  Speed speed{.speedup = json["speedup"].as<double>(), .threshold = json["threshold"].as<double>()};
  if (const auto change = json["speed"]) speed.change = change.name(Change::inconclusive);
  if (const auto ends = json["interval"].list(&Stored::real); ends.size() == 2)
    speed.interval = {ends[0], ends[1]};
  if (const auto before = sides.baseline[time_key])
    speed.time = {util::Nanoseconds(before.real()),
                  util::Nanoseconds(sides.candidate[time_key].real())};
  return speed;
}

Observation stored_observation(const Stored& json) {
  Observation observation{{util::Nanoseconds(json["baseline_ns"].real()),
                           util::Nanoseconds(json["candidate_ns"].real())},
                          json["log_ratio"].real()};
  if (const auto metric = json["metric"]) observation.metric = metric.sides(&Stored::real);
  return observation;
}

Result stored_result(const Stored& json) {
  const Sides<Stored> sides{json["baseline"], json["candidate"]};
  Result result{json["id"].text(),
                {stored_side(sides.baseline), stored_side(sides.candidate)},
                json["observations"].list(stored_observation),
                stored_speed(json, sides, "time_ns"),
                stored_speed(json["creation"], sides, "creation_ns"),
                stored_speed(json["first_run"], sides, "first_run_ns")};
  result.speed.detectable = json["detectable_change"].as<double>();
  result.speed.budget_needed = json["budget_needed_seconds"].as<util::Seconds, double>();
  return result;
}

CaseResult stored_case(const Stored& json) {
  const auto depth = json["depth"].text();
  return {stored_result(json), json["named"].as<bool>().value_or(true),
          depth == "checked"  ? Depth::checked
          : depth == "probed" ? Depth::probed
                              : Depth::timed,
          false, json["threads"].as<int, std::int64_t>()};
}

WorkloadResult stored_workload(const Stored& json) {
  WorkloadResult workload{stored_result(json), json["name"].text(), {}, json["suite"].flag()};
  workload.uses = json["cases"].list([](const Stored& use) {
    return Use{use["id"].text(), use["calls"].count(), use["layer"].text(),
               util::Milliseconds(use["logged_ms"].real()), use["implementation"].text()};
  });
  auto& facts = workload.facts;
  facts.is_private = json["private"].flag();
  facts.notes = json["notes"].texts();
  facts.skipped = json["skipped"].list([](const Stored& each) {
    return Skipped{each["reason"].text(), each["calls"].count(),
                   util::Milliseconds(each["logged_ms"].real())};
  });
  const auto command = json["command"];
  if (!command) return workload;
  facts.command = {.run = command["arguments"].texts()};
  workload.logs = command["logs"].sides(&Stored::text);
  if (const auto metric = command["metric"]) workload.metric = metric.sides(&Stored::real);
  if (const auto kernels = command["kernels"]) {
    workload.kernels = kernels.list([](const Stored& each) {
      return KernelChange{each["problem"].text(), each["implementation"].sides(&Stored::text),
                          each["calls"].sides(&Stored::count)};
    });
  }
  return workload;
}

Finding stored_finding(const Stored& json) {
  Finding finding{.kind = json["kind"].name(Kind::faster),
                  .origin = json["origin"].name(Origin::flaky),
                  .id = json["id"].text(),
                  .blocking = json["blocking"].flag(),
                  .workload = json["workload"].text(),
                  .case_id = json["case"].text(),
                  .summary = json["summary"].text(),
                  .reproducer = json["reproducer"].text(),
                  .growth = json["growth"].as<double>(),
                  .accepted = json["accepted"].text(),
                  .cause = json["cause"].text(),
                  .cases = json["cases"].texts(),
                  .benchdnn = json["benchdnn"].text(),
                  .implementation = json["implementation"].text()};
  if (const auto symptom = json["symptom"]) finding.symptom = stored_symptom(symptom);
  return finding;
}

InstallFacts stored_install(const Stored& json) {
  return {.spec = json["spec"].text(),
          .origin = json["origin"].text(),
          .build_options = json["build_options"].texts(),
          .version = json["version"].text(),
          .commit = json["commit"].text(),
          .sha256 = json["sha256"].text(),
          .library = json["library"].text(),
          .runtime = json["runtime"].text(),
          .isa = json["isa"].text(),
          .threads = json["threads"].as<int, std::int64_t>(),
          .trace_file = json["trace_file"].text(),
          .size = json["size_bytes"].as<std::int64_t>(),
          .remedies = json["remedies"].texts()};
}

NotTested stored_gap(const Stored& json) { return {json["what"].text(), json["reason"].text()}; }

// A stored report may have only their sentence, or not even that.
std::vector<Doubt> stored_doubts(const Stored& report) {
  if (report.has("doubts")) {
    return report["doubts"].list(
        [](const Stored& each) { return Doubt{each["reason"].text(), each["subjects"].texts()}; });
  }
  if (!report.has("doubt")) return {{"an older upgate made the report; run it again"}};
  return report["doubt"] ? std::vector<Doubt>{{report["doubt"].text()}} : std::vector<Doubt>{};
}

Report stored_report(const Stored& json) {
  return {.verdict = json["verdict"].name(Verdict::undecided),
          .reason = json["reason"].text(),
          .installs = json.sides(stored_install),
          .target = json["target"].text(),
          .cpu = json["cpu"].text(),
          .isa = json["isa"].text(),
          .threads = static_cast<int>(json["threads"].count()),
          .command = json["command"].texts(),
          .timing = json["timing_seconds"].as<util::Seconds, double>(),
          .workloads = json["workloads"].list(stored_workload),
          .cases = json["cases"].list(stored_case),
          .findings = json["findings"].list(stored_finding),
          .not_tested = json["not_tested"].list(stored_gap),
          .policy = {.file = json["policy"]["file"].text()},
          .unused_policy = json["policy"]["unused"].texts(),
          .checking = json["checking_seconds"].as<util::Seconds, double>(),
          .performance_only = json["performance_only"].as<bool>(),
          .scope = json["scope"].text(),
          .emulated = json["emulated"].flag(),
          .build_only = json["build_only"].flag(),
          .doubts = stored_doubts(json),
          .caveats = json["caveats"].texts()};
}

Tried stored_tried(const Stored& json) {
  return {json["spec"].text(), json["version"].text(), json["commit"].text(), json["sha256"].text(),
          json["extras"].text()};
}

Commit stored_commit(const Stored& json) {
  return {json["commit"].text(), json["subject"].text(), json["dropped"].flag()};
}

Transition stored_transition(const Stored& json) {
  Transition change{.finding = stored_finding(json),
                    .ends = {stored_tried(json["before"]), stored_tried(json["after"])},
                    .commit_count = static_cast<std::size_t>(json["commit_count"].count()),
                    .commits = json["commits"].list(stored_commit),
                    .limit = json["limit"].text(),
                    .next = json["next"].text(),
                    .is_private = json["private"].flag(),
                    .shrunk = json["shrunk"].text(),
                    .bug_report = json["bug_report"].text()};
  if (const auto ends = json["releases"].texts(); ends.size() == 2)
    change.releases = {ends[0], ends[1]};
  return change;
}

Recommendation::Choice stored_choice(const Stored& json) {
  return {stored_tried(json["install"]),
          json["release"].flag(),
          json["verdict"].name(Verdict::undecided),
          json["objections"].texts(),
          static_cast<std::size_t>(json["fixes"].count()),
          stored_speed(json),
          json["cells"].list([](const Stored& cell) {
            return Recommendation::Cell{cell["status"].name(Status::not_run), stored_speed(cell)};
          })};
}

template <class Search>
Search stored_head(const Stored& json) {
  return {.verdict = json["verdict"].name(Verdict::undecided),
          .reason = json["reason"].text(),
          .target = json["target"].text(),
          .cpu = json["cpu"].text(),
          .isa = json["isa"].text(),
          .threads = static_cast<int>(json["threads"].count())};
}

Bisection stored_bisection(const Stored& json) {
  auto found = stored_head<Bisection>(json);
  found.changes = json["changes"].list(stored_transition);
  found.skipped = json["skipped"].list(stored_gap);
  found.notes = json["notes"].list(stored_gap);
  found.builds = static_cast<std::size_t>(json["builds"].count());
  found.build_options = json["build_options"].texts();
  return found;
}

Recommendation stored_recommendation(const Stored& json) {
  auto found = stored_head<Recommendation>(json);
  found.baseline = stored_tried(json["baseline"]);
  found.subjects = json["subjects"].list([](const Stored& each) {
    return Recommendation::Subject{each["name"].text(), each["required"].flag(),
                                   each["baseline"].name(Status::not_run)};
  });
  found.choices = json["versions"].list(stored_choice);
  const auto recommended = json["recommended"];
  for (std::size_t index = 0; const auto& choice : found.choices) {
    if (choice.cells.size() != found.subjects.size())
      throw util::InputError("the report cannot be read: its matrix has gaps");
    if (recommended && choice.install == stored_tried(recommended)) found.chosen = index;
    ++index;
  }
  return found;
}

util::InputError unreadable(const simdjson::simdjson_error& error) {
  return util::InputError{fmt::format("the report cannot be read: {}", error.what())};
}

template <class Value>
Value read_stored(const std::string& json, Value (*read)(const Stored&)) {
  try {
    simdjson::dom::parser parser;
    return read(Stored(parser.parse(json).value()));
  } catch (const simdjson::simdjson_error& error) {
    throw unreadable(error);
  }
}

}  // namespace

Report parse_report(const std::string& json) { return read_stored(json, stored_report); }

Bisection parse_bisection(const std::string& json) { return read_stored(json, stored_bisection); }

Recommendation parse_recommendation(const std::string& json) {
  return read_stored(json, stored_recommendation);
}

std::optional<CaseResult> parse_case_result(std::string json, const std::string& id) {
  try {
    json.reserve(json.size() + simdjson::SIMDJSON_PADDING);
    simdjson::ondemand::parser skimmer;
    simdjson::ondemand::document report = skimmer.iterate(json);
    for (simdjson::ondemand::object each : report["cases"]) {
      if (each["id"].get_string().value() != id) continue;
      (void)each.reset().value();
      return read_stored(std::string(each.raw_json().value()), stored_case);
    }
    return std::nullopt;
  } catch (const simdjson::simdjson_error& error) {
    throw unreadable(error);
  }
}

}  // namespace upgate::core
