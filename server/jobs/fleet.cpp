#include "server/jobs/fleet.hpp"

#include <algorithm>

#include "server/http/message.hpp"
#include "system/cpu.hpp"
#include "util/text.hpp"

namespace upgate::server {

Requirements::Requirements(const db::Job& job, const core::Target& target)
    : architecture(target.architecture),
      labels(target.labels),
      is_emulated(!target.emulated_cpu(core::aarch64).empty()) {
  for (const auto& label : job.labels) util::add_once(labels, label);
  // For any other ISA, the report says whether the CPU had it.
  if (architecture != core::aarch64 && target.pretended_cpu() == nullptr &&
      util::has(system::detectable_isas(), job.isa))
    isa = job.isa;
}

bool Requirements::are_met_by(const core::RunnerFacts& runner) const {
  const bool is_native =
      !is_emulated && (architecture.empty() || architecture == runner.architecture);
  return (is_native || (architecture == core::aarch64 && runner.emulates)) &&
         (isa.empty() || util::has(runner.isas, isa)) &&
         std::ranges::all_of(labels, [&](auto& label) { return util::has(runner.labels, label); });
}

std::string Requirements::text() const {
  std::string text = "a runner";
  if (is_emulated) {
    text += " that emulates aarch64";
  } else if (!architecture.empty()) {
    text += " for " + architecture;
  }
  if (!isa.empty()) text += " whose CPU has " + isa;
  if (!labels.empty()) text += " labelled " + util::join(labels, " and ");
  return text;
}

const db::Job* job_on(const SeenRunner& runner, const std::vector<db::Job>& open) {
  return util::find_if(open, [&](const db::Job& job) {
    return job.state == db::state::running && job.runner_id == runner.facts.id;
  });
}

void Fleet::record(const SeenRunner& runner) {
  constexpr std::size_t most_runners = 1000;
  const std::scoped_lock lock(mutex_);
  if (runners_.size() >= most_runners && !runners_.contains(runner.facts.id))
    throw HttpError(429, "a server takes at most {} runners.", most_runners);
  runners_[runner.facts.id] = runner;
}

void Fleet::note_contact(const std::string& id, db::Time now) {
  const std::scoped_lock lock(mutex_);
  if (const auto found = runners_.find(id); found != runners_.end()) found->second.seen = now;
}

void Fleet::forget(const std::string& id) {
  const std::scoped_lock lock(mutex_);
  runners_.erase(id);
}

std::vector<SeenRunner> Fleet::live(db::Time now) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(runners_, [&](const auto& entry) { return now - entry.second.seen > timeout_; });
  return util::map(runners_, [](auto& entry) { return entry.second; });
}

bool should_take(const core::RunnerFacts& runner, const db::Job& job,
                 const Requirements& requirements, const std::vector<SeenRunner>& live) {
  const auto fitness = [&](const core::RunnerFacts& facts) {
    const bool is_real =
        !requirements.is_emulated && facts.architecture == requirements.architecture;
    return std::pair{is_real, job.failures == 0 || facts.id != job.runner_id};
  };
  return requirements.are_met_by(runner) &&
         std::ranges::none_of(live, [&](const SeenRunner& other) {
           return !other.is_for_one_job && requirements.are_met_by(other.facts) &&
                  fitness(other.facts) > fitness(runner);
         });
}

bool can_be_served(const Requirements& requirements, const std::vector<SeenRunner>& live) {
  return std::ranges::any_of(live, [&](const SeenRunner& runner) {
    return !runner.is_for_one_job && requirements.are_met_by(runner.facts);
  });
}

}  // namespace upgate::server
