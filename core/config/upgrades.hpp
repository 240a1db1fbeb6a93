#pragma once
#include <string>

#include "core/protocol/job.hpp"

// The tables of an upgate.toml that are about upgrade pull requests. Patterns have * and ?.
namespace upgate::core {

// A [[pin]]. With a `pattern`, it finds additional pins. Without a `pattern`, it configures pins
// that upgate finds by itself.
struct PinRule {
  std::string name, file;  // patterns; an empty pattern matches everything
  std::string pattern;     // the text around the version, with {} for the version
  std::string spec;        // with {} for the version; empty: upstream's tag or commit
  Strings patches, targets;
  bool is_ignored = false;
};

enum class Strictness { off, warn, refuse };

// The [branches] table.
struct Branches {
  std::string main_branch;  // empty: the repository's default branch
  Strings release{"release/*", "release-*", "rel-*", "r[0-9]*", "v[0-9]*.[0-9]*.x"};
  Strictness unreleased = Strictness::warn, dropped_commits = Strictness::warn;
  // These three apply to release branches.
  Strictness not_a_fix = Strictness::refuse, not_on_main = Strictness::refuse,
             no_nightly = Strictness::refuse;
};

// The [pull-requests] table.
struct PullRequests {
  Submission run;  // without versions
  // The labels for pass, fail and undecided. An empty label is not applied.
  Strings labels{"upgate: pass", "upgate: fail", "upgate: undecided"};
  Strings author_labels{"pr-*"};
  bool always_reports = false;  // even if no pin moved
};

// One of the operator's [[nightly]] tables.
struct Nightly {
  std::string repository;  // OWNER/NAME, in lower case
  std::string url;         // the clone URL; empty: the repository on GitHub
  std::string pinned;      // a spec; empty: the pins of its main branch
  std::string upstream;    // a URL; empty: oneDNN's repository
  Strings against{"release", "head"};
  std::chrono::minutes at = std::chrono::hours(2);  // after midnight, UTC
  Submission run;                                   // without versions
};

// The operator's [github] table. It holds no secret, since runners get the file.
struct GitHub {
  Strings repositories;  // patterns of OWNER/NAME, in lower case
  std::string api_url = "https://api.github.com";
  std::string app_id;  // empty: a token is used
  std::string name = "upgate";
  std::string public_url, ca_file;
  util::Seconds write_pause{1};
};

}  // namespace upgate::core
