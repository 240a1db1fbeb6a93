#pragma once
#include <optional>
#include <string>
#include <vector>

#include "core/sides.hpp"
#include "runners/search/search.hpp"

// The commands that need no server. Each returns its exit code, or throws for exit code 2.
namespace upgate::cli {

struct GitArguments {
  Strings cmake_options, patches;
  std::string acl;

  [[nodiscard]] bool is_empty() const {
    return cmake_options.empty() && patches.empty() && acl.empty();
  }
};

struct CompareArguments {
  core::Sides<std::string> specs;
  Strings workloads, cases, dims;
  GitArguments git_for_both;
  core::Sides<GitArguments> git;
  std::string target = "native";
  std::string isa;  // a sweep has several, separated by commas
  int threads = 0;
  std::vector<int> thread_counts;  // if not empty, this replaces `threads`
  double budget = 0, timeout = 0;  // seconds
  int seed = 0;
  double exploring = 0;  // seconds; 0 without the flag
  bool no_timing = false, api_only = false, for_public = false, sandbox = false;
  bool is_private = false;     // treat all of the user's own workloads as private
  bool shows_private = false;  // show private workloads in the HTML
  std::optional<std::string> json, config, markdown, html;
  Strings bug_files;                            // the files that a search may write
  std::optional<std::string> repository;        // if set, `specs` are two of its refs
  std::string pin;                              // if set, only this pin is validated
  bool has_target = false, has_budget = false;  // whether each flag was given
  bool has_timeout = false;
  bool is_full = false;        // print the whole report, and not one screen
  bool only_prepares = false;  // build the head's pins, and compare nothing
  core::Command command;       // what follows --, with its flags
};

struct SearchArguments {
  Strings specs;
  CompareArguments run;  // its specs are unused
  Strings required;
  std::string folder;      // for bug reports
  runners::Search search;  // the flags set its options, and the command fills in the rest
};

// For show, explain and accept.
struct ReportArguments {
  std::string file;  // empty for the last report
  int back = 0;
  Strings findings;  // numbers, ranges or ids
  std::string reason;
  bool is_full = false, shows_private = false;
  std::optional<std::string> json, config, markdown, html;
};

struct PinsArguments {
  std::string repository = ".";
  core::Sides<std::string> refs;
  std::optional<std::string> json, config;
};

struct WorkloadArguments {
  std::string name;
  Strings command, dims;
  std::string output;
  bool is_private = false;
  std::optional<std::string> json, config;
};

struct PruneArguments {
  Strings names;
  bool all = false;
  int unused_days = 30;
};

int compare(const CompareArguments& arguments);
int compare_in_repository(const CompareArguments& given);
int show_report(const ReportArguments& arguments);
int explain(const ReportArguments& arguments);
// Returns 0 once the acceptances are written, whatever the verdict is then.
int accept(const ReportArguments& arguments);
int bisect(SearchArguments arguments);
int recommend(const SearchArguments& arguments);
int shrink(SearchArguments arguments);
int show_pins(const PinsArguments& arguments);
// Uses the baseline's spec for both sides.
int calibrate(CompareArguments arguments);
int show_workload(const WorkloadArguments& arguments);
int import_workload(WorkloadArguments arguments);
// If the user's command fails, this still saves what the command ran, and returns 1.
int record_workload(WorkloadArguments arguments);
int list_installs(const std::optional<std::string>& json);
int prune_installs(const PruneArguments& arguments);
int doctor(const std::optional<std::string>& json);

}  // namespace upgate::cli
