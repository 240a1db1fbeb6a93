#include "server/jobs/admission.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <set>

#include "cases/case.hpp"
#include "core/protocol/request_body.hpp"
#include "core/versions/spec.hpp"
#include "db/files.hpp"
#include "server/http/message.hpp"
#include "util/text.hpp"
#include "workloads/builtin/catalog.hpp"
#include "workloads/choice.hpp"

namespace upgate::server {
namespace {

template <class Check>
std::string in_field(const std::string& field, const std::string& typed, const Check& check) {
  try {
    return check(typed);
  } catch (const util::InputError& error) {
    throw core::FieldError(field, error.what());
  } catch (const HttpError& problem) {
    throw HttpError(problem.status, "'{}': {}", field, problem.what()).about(field);
  }
}

// Checks each text, and drops repeats while keeping the order.
template <class Check>
void check_each(const char* field, Strings& texts, const Check& check) {
  Strings kept;
  std::set<std::string> seen;
  for (std::size_t index = 0; index < texts.size(); ++index) {
    auto text = in_field(fmt::format("{}[{}]", field, index), texts[index], check);
    if (seen.insert(text).second) kept.push_back(std::move(text));
  }
  texts = std::move(kept);
}

void require_allowed(const std::string& text, const Strings& allowed, const char* key) {
  if (is_allowed(text, allowed)) return;
  throw HttpError(403, "'{}' is not on the operator's list, '{}' in [service]. It has: {}.", text,
                  key, allowed.empty() ? "nothing" : util::join(allowed, ", "));
}

std::string admit_spec(const std::string& typed, const core::Service& service) {
  const auto source = util::lower(typed.substr(0, typed.find(':')));
  // Without one of these sources, parse_spec would look for a folder on the server.
  const bool has_source = util::is_listed(source, "git debian conda pypi");
  const bool is_ref =
      typed.size() > 1 && util::is_word(typed, ".-_") &&
      (core::looks_like_commit(typed) || (typed[0] == 'v' && std::isdigit(typed[1]) != 0));
  if (source == "prefix" || source == "env")
    throw HttpError(
        403, "the API never takes a prefix: or an env:. Run 'upgate compare' on that machine.");
  if (!is_ref && (!has_source || !util::contains(typed, ":")))
    throw util::InputError(
        "write debian:SUITE, conda:VERSION, pypi:NAME==VERSION, git:REF or git:URL#REF.");
  auto text = core::parse_spec(is_ref ? "git:" + typed : typed).text();
  require_allowed(text, service.sources, "allow-sources");
  return text;
}

std::string admit_workload(const std::string& name, const core::Config& config,
                           db::Database& database) {
  // A suite takes long to expand, and has nothing to check.
  if (workloads::is_suite(name)) return util::lower(name);
  if (workloads::is_built_in(name)) return workloads::load(name).name;
  if (const auto* declared = find_declaration(config.workloads, name)) return declared->name;
  if (db::find_upload(database, name)) return name;
  throw util::InputError(
      "there is no workload '{}'. Use one such as {}, or the id of an uploaded file.", name,
      util::join(workloads::default_names(config.workloads), ", "));
}

void admit_build(core::Submission& submission, const core::Service& service) {
  const auto is_built = [&](core::Which which) {
    return submission.specs[which].starts_with("git:");
  };
  check_each("cmake_options", submission.cmake_options, [&](const std::string& typed) {
    auto option = core::cmake_option(typed);
    require_allowed(option, service.cmake_options, "allow-cmake-options");
    if (std::ranges::none_of(core::both, is_built) &&
        std::ranges::none_of(submission.versions,
                             [](auto& each) { return each.starts_with("git:"); }))
      throw util::InputError("options are for git: specs, and neither version is one.");
    return option;
  });
  for (const auto which : core::both) {
    if (submission.acls[which].empty()) continue;
    in_field(name_of(which) + std::string("_acl"), submission.acls[which], [&](auto& pin) {
      (void)core::parse_acl(pin);
      require_allowed(pin, service.acls, "allow-acl");
      if (!is_built(which)) throw util::InputError("ACL is for a git: spec.");
      return pin;
    });
  }
}

// A framework runs only the operator's own commands.
void admit_frameworks(const core::Submission& submission, const core::Config& config) {
  auto specs = submission.versions;
  util::append(specs, {submission.specs.baseline, submission.specs.candidate});
  const auto count = std::ranges::count_if(
      specs, [](auto& spec) { return core::parse_spec(spec).is_environment(); });
  if (count == 0) return;
  if (count < std::ssize(specs))
    throw core::FieldError(submission.versions.empty() ? "candidate" : "specs",
                           "a framework's wheel is compared only with other frameworks' wheels.");
  Strings commands;
  for (const auto& entry : config.workloads) {
    if (entry.command) commands.push_back(entry.name);
  }
  if (submission.workloads.empty() || !submission.cases.empty() || submission.exploring ||
      !std::ranges::all_of(submission.workloads,
                           [&](auto& name) { return util::has(commands, name); }))
    throw core::FieldError(
        "workloads", "a framework's wheel runs only the commands that the operator declares: " +
                         (commands.empty() ? "there are none" : util::join(commands, ", ")) + ".");
}

}  // namespace

// Everything up to the last '#' must match exactly, so that a pattern never applies to a URL.
bool is_allowed(const std::string& text, const Strings& allowed) {
  const auto split_off = [](const std::string& whole) {
    const auto at = whole.rfind('#') + 1;
    return std::pair{whole.substr(0, at), whole.substr(at)};
  };
  const auto asked = split_off(text);
  return std::ranges::any_of(allowed, [&](const std::string& entry) {
    const auto [url, pattern] = split_off(entry);
    return url == asked.first && fnmatch(pattern.c_str(), asked.second.c_str(), FNM_NOESCAPE) == 0;
  });
}

bool has_aarch64(const Strings& targets, const core::Config& config) {
  return std::ranges::any_of(targets, [&](const std::string& name) {
    return core::find_target(name, config.targets).architecture == core::aarch64;
  });
}

core::Submission admit(core::Submission submission, const core::Config& config,
                       db::Database& database) {
  const auto& service = config.service;
  const bool is_search = submission.task != core::Task::compare;
  // A version may come twice: a baseline is worth comparing with itself.
  for (std::size_t index = 0; auto& version : submission.versions) {
    version = in_field(fmt::format("specs[{}]", index++), version,
                       [&](auto& typed) { return admit_spec(typed, service); });
  }
  for (const auto which : core::both) {
    submission.specs[which] = in_field(name_of(which), submission.specs[which],
                                       [&](auto& typed) { return admit_spec(typed, service); });
  }
  if (!submission.attachment.empty())
    throw core::FieldError("attachment", "only a pull request's comparison has one. Leave it out.");
  if (const auto parts = util::split(submission.nightly, '/');
      !submission.nightly.empty() &&
      (parts.size() != 2 || !util::is_word(parts[0], "-_") || !util::is_word(parts[1], "-_.")))
    throw core::FieldError("nightly", "expected a repository, as OWNER/NAME.");
  admit_build(submission, service);
  if (submission.targets.empty()) submission.targets = service.default_targets;
  const auto admit_target = [&](const std::string& typed) {
    const auto target = core::find_target(typed, config.targets);
    if (is_search && target.build_only)
      throw util::InputError("it only builds, and a search runs cases.");
    return target.name;
  };
  if (is_search)
    submission.targets = {in_field("target", submission.targets.front(), admit_target)};
  check_each("targets", submission.targets, admit_target);
  check_each("workloads", submission.workloads,
             [&](auto& typed) { return admit_workload(typed, config, database); });
  admit_frameworks(submission, config);
  const auto admit_case = [](const std::string& line) { return cases::parse_case(line).id; };
  check_each("cases", submission.cases, admit_case);
  check_each("required", submission.required, admit_case);
  if (!submission.isa.empty() && !util::is_word(submission.isa, "_"))
    throw core::FieldError("isa", "expected one name, such as avx2.");
  for (const auto& [field, span] :
       {std::pair{"budget", submission.budget}, {"explore", submission.exploring}}) {
    if (span > service.longest_budget)
      throw core::FieldError(field, fmt::format("the operator allows at most {:g} s.",
                                                service.longest_budget.count()));
  }
  const bool has_acl = !submission.acls.baseline.empty() || !submission.acls.candidate.empty();
  if (has_acl && !has_aarch64(submission.targets, config))
    throw core::FieldError("targets", "ACL is pinned, and no target is for AArch64.");
  return submission;
}

std::vector<db::Job> jobs_for(const core::Submission& submission, const core::Config& config,
                              db::Database& database) {
  db::Job common;
  common.is_search = common.is_background = submission.task != core::Task::compare;
  for (const auto& name : submission.workloads) {
    if (const auto* declared = find_declaration(config.workloads, name)) {
      util::append(common.labels, declared->labels);
      common.is_private = common.is_private || declared->is_private;
    } else if (const auto upload = db::find_upload(database, name)) {
      common.is_private = common.is_private || upload->is_private;
    }
  }
  std::vector<db::Job> jobs;
  for (const auto& name : submission.targets) {
    const auto target = core::find_target(name, config.targets);
    auto& job = jobs.emplace_back(target.build_only ? db::Job{} : common);
    job.target = name;
    if (!target.build_only) job.isa = core::isa_on(target, submission);
  }
  return jobs;
}

}  // namespace upgate::server
