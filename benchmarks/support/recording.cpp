#include "benchmarks/support/recording.hpp"

#include <cmath>
#include <nlohmann/json.hpp>
#include <random>
#include <sstream>

#include "runners/compare/comparison.hpp"
#include "system/files.hpp"

namespace upgate::benchmarks {
using analysis::Schedule;
using nlohmann::json;
namespace {

double rounded(double value) { return std::round(value * 1e5) / 1e5; }

double true_log_ratio(const Schedule::Subject& subject, Slowdowns slowdowns) {
  return -std::log(subject.alone ? slowdowns.of_passes : slowdowns.of_cases);
}

// Runs one schedule to its end or to the budget. Returns the simulated time.
util::Seconds run(Schedule& schedule, const Recording& recording, Slowdowns slowdowns) {
  const auto& subjects = recording.subjects;
  std::vector<std::size_t> used(subjects.size());
  const auto record = [&](std::size_t index, std::optional<util::Seconds> cost) {
    const auto& pair = recording.log_ratios[used[index]++ % recording.log_ratios.size()];
    const auto time = recording.times[index];
    schedule.record(index, {{time, time}, pair[index] + true_log_ratio(subjects[index], slowdowns)},
                    cost);
  };
  util::Seconds elapsed{};
  for (auto chosen = schedule.next(); !chosen.empty(); chosen = schedule.next()) {
    for (const auto index : chosen) {
      elapsed += subjects[index].cost;
      if (elapsed > runners::Comparison::usual_budget) return runners::Comparison::usual_budget;
      record(index, subjects[index].cost);
      for (std::size_t layer = 0; subjects[index].alone && layer < subjects.size(); ++layer) {
        if (subjects[layer].pass == index) record(layer, std::nullopt);
      }
    }
  }
  return elapsed;
}

// Over the cases, or over the passes.
struct Counts {
  double all = 0, called = 0, intervals = 0, covered = 0;

  void add(const core::Speed& speed, double truth) {
    ++all;
    called += speed.change == core::Change::slower ? 1 : 0;
    if (!speed.interval) return;
    ++intervals;
    covered += speed.interval->low <= truth && truth <= speed.interval->high ? 1 : 0;
  }
};

}  // namespace

// One line of JSON for each subject.
void save(const Recording& recording, const std::filesystem::path& file) {
  std::string text;
  for (std::size_t index = 0; index < recording.subjects.size(); ++index) {
    const auto& subject = recording.subjects[index];
    nlohmann::ordered_json line{{"id", recording.ids[index]},
                                {"is_pass", subject.alone},
                                {"ns", std::llround(recording.times[index].count())},
                                {"pair_seconds", rounded(subject.cost.count())}};
    if (subject.pass) line.update({{"layer_of", *subject.pass}, {"calls", subject.calls}});
    for (const auto& pair : recording.log_ratios)
      line["log_ratios"].push_back(rounded(pair[index]));
    text += line.dump() + '\n';
  }
  system::write_file(file, text);
}

Recording load(const std::filesystem::path& file) {
  Recording recording;
  std::istringstream lines(system::read_file(file));
  for (std::string text; std::getline(lines, text);) {
    const auto line = json::parse(text);
    const bool is_pass = line.at("is_pass");
    recording.ids.push_back(line.at("id"));
    recording.times.emplace_back(line.at("ns").get<double>());
    auto& subject = recording.subjects.emplace_back(Schedule::Subject{
        .rule = {is_pass ? analysis::policy::workload_threshold : analysis::policy::case_threshold},
        .alone = is_pass,
        .named = is_pass,
        .cost = util::Seconds(line.at("pair_seconds").get<double>()),
        .calls = line.value("calls", 1)});
    if (line.contains("layer_of")) subject.pass = line["layer_of"].get<std::size_t>();
    recording.log_ratios.resize(line.at("log_ratios").size());
    for (std::size_t pair = 0; pair < recording.log_ratios.size(); ++pair)
      recording.log_ratios[pair].push_back(line["log_ratios"][pair]);
  }
  return recording;
}

Tally replay(const Recording& recording, int reports, Slowdowns slowdowns, unsigned seed) {
  std::mt19937 random(seed);
  auto shuffled = recording;
  Counts cases;
  Counts passes;
  double alarms = 0;
  util::Seconds length{};
  for (int report = 0; report < reports; ++report) {
    std::ranges::shuffle(shuffled.log_ratios, random);
    Schedule schedule(recording.subjects, {}, Schedule::Until::verdict);
    length += run(schedule, shuffled, slowdowns);
    bool alarmed = false;
    for (std::size_t index = 0; const auto& subject : recording.subjects) {
      const auto speed = schedule.speed(index++);
      alarmed = alarmed || speed.has_changed();
      (subject.alone ? passes : cases).add(speed, std::exp(true_log_ratio(subject, slowdowns)));
    }
    alarms += alarmed ? 1 : 0;
  }
  return {.alarmed = alarms / reports,
          .cases_covered = cases.covered / cases.intervals,
          .passes_covered = passes.covered / passes.intervals,
          .cases_called = cases.called / cases.all,
          .passes_called = passes.called / passes.all,
          .length = length / reports};
}

}  // namespace upgate::benchmarks
