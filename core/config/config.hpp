#pragma once
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/config/command.hpp"
#include "core/config/policy.hpp"
#include "core/config/service.hpp"
#include "core/config/target.hpp"
#include "core/config/upgrades.hpp"

// The contents of an upgate.toml.
namespace upgate::core {

// Sizes for a model's dynamic dimensions, by name.
using DynamicDims = std::map<std::string, std::int64_t>;

// A [[workload]]: a file or a command. Paths are relative to the working folder.
struct Declaration {
  std::string name;
  bool is_private = false;
  std::string file;
  DynamicDims dims;
  std::optional<Command> command;
  Strings labels;  // a runner must have all of these
};

// Null if none has that name, in any letter case.
[[nodiscard]] const Declaration* find_declaration(const std::vector<Declaration>& declared,
                                                  std::string_view name);

struct Config {
  Policy policy;
  std::vector<Declaration> workloads;
  std::vector<Target> targets;
  Service service;
  std::vector<PinRule> pins;
  Branches branches;
  PullRequests pull_requests;
  std::optional<GitHub> github;
  std::vector<Nightly> nightlies;
};

// Reads the text of an upgate.toml. Throws InputError with the file, the line and the remedy.
// The policy, [[pin]], [branches] and [pull-requests] start from the values in `amended`.
[[nodiscard]] Config parse_config(std::string_view text, const std::string& file,
                                  const Config& amended = {});

}  // namespace upgate::core
