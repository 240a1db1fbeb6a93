#include "benchmarks/support/recording.hpp"

#include <cmath>
#include <nlohmann/json.hpp>
#include <random>
#include <sstream>

#include "system/files.hpp"

namespace upgate::benchmarks {
using nlohmann::json;
namespace {

constexpr util::Seconds budget{60};

double rounded(double value) { return std::round(value * 1e4) / 1e4; }

double true_log_ratio(const analysis::Schedule::Subject& subject, double slowdown) {
  return subject.alone ? 0 : -std::log(slowdown);
}

// Runs one schedule to its end or to the budget. Returns the simulated time.
util::Seconds run(analysis::Schedule& schedule, const Recording& recording, double slowdown,
                  std::mt19937& random) {
  util::Seconds elapsed{};
  for (auto chosen = schedule.next(); !chosen.empty(); chosen = schedule.next()) {
    const auto& pair = recording.log_ratios[random() % recording.log_ratios.size()];
    for (const auto index : chosen) {
      const auto& subject = recording.subjects[index];
      elapsed += subject.cost;
      if (elapsed > budget) return budget;
      schedule.record(index, {.log_ratio = pair[index] + true_log_ratio(subject, slowdown)},
                      subject.cost);
    }
  }
  return elapsed;
}

}  // namespace

// One line of JSON for each subject.
void save(const Recording& recording, const std::filesystem::path& file) {
  std::string text;
  for (std::size_t index = 0; index < recording.subjects.size(); ++index) {
    const auto& subject = recording.subjects[index];
    nlohmann::ordered_json line{{"id", recording.ids[index]},
                                {"pass", subject.alone},
                                {"weight", rounded(subject.weight)},
                                {"seconds", rounded(subject.cost.count())}};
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
    const bool pass = line.at("pass");
    recording.ids.push_back(line.at("id"));
    recording.subjects.push_back(
        {.rule = {pass ? analysis::policy::workload_threshold : analysis::policy::case_threshold},
         .weight = line.at("weight"),
         .alone = pass,
         .named = pass,
         .cost = util::Seconds(line.at("seconds").get<double>())});
    recording.log_ratios.resize(line.at("log_ratios").size());
    for (std::size_t pair = 0; pair < recording.log_ratios.size(); ++pair)
      recording.log_ratios[pair].push_back(line["log_ratios"][pair]);
  }
  return recording;
}

Tally replay(const Recording& recording, int reports, double slowdown, unsigned seed) {
  std::mt19937 random(seed);
  Tally tally;
  double intervals = 0;
  double cases = 0;
  for (int report = 0; report < reports; ++report) {
    analysis::Schedule schedule(recording.subjects);
    tally.length += run(schedule, recording, slowdown, random);
    bool alarmed = false;
    for (std::size_t index = 0; index < recording.subjects.size(); ++index) {
      const auto& subject = recording.subjects[index];
      const auto speed = schedule.speed(index);
      alarmed =
          alarmed || speed.change == core::Change::slower || speed.change == core::Change::faster;
      cases += subject.alone ? 0 : 1;
      tally.called += !subject.alone && speed.change == core::Change::slower ? 1 : 0;
      if (!speed.interval) continue;
      const double truth = std::exp(true_log_ratio(subject, slowdown));
      ++intervals;
      tally.covered += speed.interval->low <= truth && truth <= speed.interval->high ? 1 : 0;
    }
    tally.alarmed += alarmed ? 1 : 0;
  }
  return {tally.alarmed / reports, tally.covered / intervals, tally.called / cases,
          tally.length / reports};
}

}  // namespace upgate::benchmarks
