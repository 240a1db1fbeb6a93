#include "core/protocol/job.hpp"

#include <algorithm>
#include <boost/algorithm/hex.hpp>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/protocol/fields.hpp"
#include "core/report/json.hpp"
#include "core/versions/spec.hpp"
#include "util/text.hpp"

namespace upgate::core {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Assignment, job, lease, target, submission, config, config_file,
                                   uploads)

// A patch need not be UTF-8.
void to_json(nlohmann::json& json, const PatchFile& patch) {
  json = {{"path", patch.path}, {"hex", boost::algorithm::hex(patch.text)}};
}
void from_json(const nlohmann::json& json, PatchFile& patch) {
  patch = {json.at("path"), boost::algorithm::unhex(json.at("hex").get<std::string>())};
}
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Patches, of_onednn, of_acl)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Sides<Patches>, baseline, candidate)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Attachment, patches, config, workloads, versions)

bool has_patch(const std::vector<PatchFile>& patches, const PatchFile& patch) {
  return std::ranges::count(patches, patch.text, &PatchFile::text) > 0;
}

namespace {

constexpr auto shared_fields = " workloads cases isa threads budget timing cmake_options ";
constexpr auto comparison_fields = " targets baseline_acl candidate_acl nightly attachment ";

Submission submission_of(const Fields& fields, Task task) {
  Submission submission{.workloads = fields.texts("workloads", 32),
                        .cases = fields.texts("cases", 2000),
                        .targets = fields.texts("targets", 16),
                        .cmake_options = fields.texts("cmake_options", 64),
                        .isa = util::lower(fields.text("isa")),
                        .is_timed = fields.flag("timing").value_or(true),
                        .nightly = util::lower(fields.text("nightly")),
                        .attachment = fields.text("attachment"),
                        .task = task,
                        .versions = expand_ranges(fields.texts("specs", most_listed_versions)),
                        .required = fields.texts("required", 64),
                        .stops_at_releases = fields.flag("releases_only").value_or(false),
                        .takes_unreleased = fields.flag("unreleased").value_or(false)};
  const auto& versions = submission.versions;
  if (task != Task::compare && (versions.size() < 2 || versions.size() > most_listed_versions))
    throw FieldError("specs", "expected from 2 to 64 versions, or a range such as v3.6..v3.7.");
  for (const auto which : both) {
    submission.specs[which] = task == Task::compare      ? fields.required_text(name_of(which))
                              : which == Which::baseline ? versions.front()
                                                         : versions.back();
    submission.acls[which] = fields.text(name_of(which) + std::string("_acl"));
  }
  const double threads = fields.number("threads", 1, 1024).value_or(0);
  if (threads != std::floor(threads)) throw FieldError("threads", "expected a whole number.");
  submission.threads = static_cast<int>(threads);
  if (const auto budget = fields.number("budget", 0.1, 86400))
    submission.budget = util::Seconds(*budget);
  return submission;
}

}  // namespace

const char* name_of(Task task) {
  return std::array{"compare", "bisect", "recommend"}.at(static_cast<std::size_t>(task));
}

Submission parse_submission(std::string_view json) {
  return submission_of(
      {json, util::words(std::string("baseline candidate") + shared_fields + comparison_fields)},
      Task::compare);
}

Submission parse_search(std::string_view json, Task task) {
  const Fields fields(
      json, util::words(std::string("specs target") + shared_fields +
                        (task == Task::bisect ? "releases_only" : "required unreleased")));
  auto submission = submission_of(fields, task);
  if (const auto target = fields.text("target"); !target.empty()) submission.targets = {target};
  if (task == Task::bisect && submission.workloads.empty() && submission.cases.empty())
    throw FieldError("cases", "name what to follow, here or in 'workloads'.");
  return submission;
}

Submission parse_stored(std::string_view json) {
  const Fields fields(
      json,
      util::words(std::string("baseline candidate task specs required releases_only unreleased") +
                  shared_fields + comparison_fields));
  const auto task = fields.text("task");
  return submission_of(fields, task.empty()                    ? Task::compare
                               : task == name_of(Task::bisect) ? Task::bisect
                                                               : Task::recommend);
}

std::string to_json(const Submission& submission) {
  nlohmann::json json{{"workloads", submission.workloads},
                      {"cases", submission.cases},
                      {"targets", submission.targets},
                      {"timing", submission.is_timed}};
  for (const auto which : both) {
    json[name_of(which)] = submission.specs[which];
    if (!submission.acls[which].empty())
      json[name_of(which) + std::string("_acl")] = submission.acls[which];
  }
  if (!submission.cmake_options.empty()) json["cmake_options"] = submission.cmake_options;
  if (!submission.isa.empty()) json["isa"] = submission.isa;
  if (submission.threads > 0) json["threads"] = submission.threads;
  if (submission.budget) json["budget"] = submission.budget->count();
  if (!submission.nightly.empty()) json["nightly"] = submission.nightly;
  if (!submission.attachment.empty()) json["attachment"] = submission.attachment;
  if (submission.task != Task::compare)
    json.update({{"task", name_of(submission.task)}, {"specs", submission.versions}});
  if (!submission.required.empty()) json["required"] = submission.required;
  if (submission.stops_at_releases) json["releases_only"] = true;
  if (submission.takes_unreleased) json["unreleased"] = true;
  return json_line(json);
}

Attachment parse_attachment(std::string_view json) {
  try {
    return nlohmann::json::parse(json).get<Attachment>();
  } catch (const std::exception& error) {
    throw util::InputError(std::string("the job's attachment is damaged: ") + error.what());
  }
}

std::string to_json(const Attachment& attachment) { return json_line(attachment); }

std::string isa_on(const Target& target, const Submission& submission) {
  return submission.isa.empty() || target.architecture == aarch64 ? target.isa : submission.isa;
}

RunnerFacts parse_runner(std::string_view json) {
  const Fields fields(json, util::words("id name architecture cpu isas labels emulates sandboxed"));
  return {.id = fields.required_text("id"),
          .name = fields.required_text("name"),
          .architecture = fields.required_text("architecture"),
          .cpu = fields.text("cpu"),
          .isas = fields.texts("isas", 64),
          .labels = fields.texts("labels", 64),
          .emulates = fields.flag("emulates").value_or(false),
          .is_sandboxed = fields.flag("sandboxed").value_or(false)};
}

std::string to_json(const RunnerFacts& runner) {
  return json_line({{"id", runner.id},
                    {"name", runner.name},
                    {"architecture", runner.architecture},
                    {"cpu", runner.cpu},
                    {"isas", runner.isas},
                    {"labels", runner.labels},
                    {"emulates", runner.emulates},
                    {"sandboxed", runner.is_sandboxed}});
}

Assignment parse_assignment(std::string_view json) {
  try {
    return nlohmann::json::parse(json).get<Assignment>();
  } catch (const nlohmann::json::exception& error) {
    throw util::InputError(std::string("the answer is no job of upgate's: ") + error.what());
  }
}

std::string to_json(const Assignment& assignment) { return json_line(assignment); }

Abandonment parse_release(std::string_view json) {
  const Fields fields(json, {"cause", "reason"});
  const auto* cause = std::ranges::find(cause_names, fields.required_text("cause"));
  if (cause == cause_names.end())
    throw FieldError("cause", "expected one of " +
                                  util::join({cause_names.begin(), cause_names.end()}, ", ") + ".");
  return {static_cast<Cause>(cause - cause_names.begin()), fields.required_text("reason")};
}

std::string to_json(const Abandonment& release) {
  // A byte that is not UTF-8 becomes three.
  return json_line(
      {{"cause", cause_names.at(static_cast<std::size_t>(release.cause))},
       {"reason", util::printable(release.reason.substr(0, Fields::longest_text / 3))}});
}

}  // namespace upgate::core
