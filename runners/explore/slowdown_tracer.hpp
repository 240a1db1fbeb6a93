#pragma once
#include <map>
#include <random>

#include "runners/explore/report_builder.hpp"
#include "runners/explore/sampler.hpp"

// Confirms the cases that the screen suspects, and traces them to their causes.
namespace upgate::runners {

// The caller holds the machine's lock.
class SlowdownTracer {
 public:
  SlowdownTracer(const core::Sides<Worker>& workers, ReportBuilder builder);

  // Samples a case, and keeps it if it looks slower at a second and a third look too.
  [[nodiscard]] Sample screen(Sampler& sampler, const cases::Case& screened);
  // Confirms the worst suspect of each cause, finds its trigger, and goes on with the suspects that
  // no trigger explains, until `deadline`. The layers of networks come first.
  void trace(Clock::time_point deadline);
  // Writes the causes into the report, and what time did not allow.
  void conclude();

  [[nodiscard]] std::size_t count() const { return traced_.size(); }

 private:
  struct Suspect {
    Kind kind{};
    cases::Case suspected;
    core::Sides<core::Side> sides;
    analysis::Glance glance;
    bool is_layer = false;
    enum class State { open, refuted, confirmed, explained } state = State::open;
    double slowdown = 1;  // once it is confirmed

    [[nodiscard]] bool is_slower_layer() const { return is_layer && kind == Kind::slower; }
  };
  struct Traced {
    core::TracedCause cause;
    analysis::Glance first;
    bool may_block = false;  // one of its layers is slow enough

    [[nodiscard]] bool is_like(const analysis::Glance& glance) const {
      return first.cause() == glance.cause();
    }
  };

  [[nodiscard]] std::vector<Suspect*> choose();
  void confirm(std::vector<Suspect*> batch, Clock::time_point deadline);
  void add_trigger(const Suspect& suspect, Clock::time_point deadline,
                   core::TracedCause& cause) const;
  void attribute(const Suspect& suspect, Clock::time_point deadline);
  void dismiss_explained();
  [[nodiscard]] static bool explains(const Traced& traced, const Suspect& suspect);
  [[nodiscard]] bool is_blocking(double slowdown) const;

  const core::Sides<Worker>& workers_;
  ReportBuilder builder_;
  std::map<std::string, Strings> networks_;  // by case
  std::mt19937 random_{std::random_device()()};
  std::size_t stage_ = 0, confirming_ = 0, unconfirmed_ = 0;
  std::vector<Suspect> suspects_;
  std::vector<Traced> traced_;
  std::vector<analysis::Glance> untimed_fallbacks_;  // layers too large for a reference to run
};

}  // namespace upgate::runners
