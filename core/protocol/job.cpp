#include "core/protocol/job.hpp"

#include <boost/algorithm/hex.hpp>

#include "core/json/writer.hpp"
#include "core/protocol/request_body.hpp"
#include "core/report/json.hpp"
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
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Sides<Strings>, baseline, candidate)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Attachment, patches, config, workloads, versions,
                                                options)

bool has_patch(const std::vector<PatchFile>& patches, const PatchFile& patch) {
  return util::has(patches, patch.text, &PatchFile::text);
}

namespace {

constexpr auto shared_fields =
    " workloads cases isa threads budget timing seed explore cmake_options ";
constexpr auto comparison_fields = " targets baseline_acl candidate_acl nightly attachment ";

Submission submission_of(const RequestBody& body, Task task) {
  Submission submission{.task = task};
  Submission::json_fields(submission, body);
  submission.isa = util::lower(submission.isa);
  submission.nightly = util::lower(submission.nightly);
  if (submission.task == Task::compare) {
    body.require({"baseline", "candidate"});
    return submission;
  }
  const auto& versions = submission.versions = expand_ranges(submission.versions);
  if (versions.size() < 2 || versions.size() > most_listed_versions)
    throw FieldError("specs", "expected from 2 to 64 versions, or a range such as v3.6..v3.7.");
  submission.specs = {versions.front(), versions.back()};
  return submission;
}

template <class Value>
Value parse_as(std::string_view json, const char* failure) try {
  return nlohmann::json::parse(json).get<Value>();
} catch (const std::exception& error) {
  throw util::InputError("{}: {}", failure, error.what());
}

// With sorted keys, since a repeated request is told by its text.
std::string message_of(const auto& value) { return json_line(json::write(value)); }

}  // namespace

Submission parse_submission(std::string_view json) {
  return submission_of(
      {json, util::words(std::string("baseline candidate") + shared_fields + comparison_fields)},
      Task::compare);
}

Submission parse_search(std::string_view json, Task task) {
  const RequestBody body(
      json, util::words(std::string("specs target") + shared_fields +
                        (task == Task::bisect ? "releases_only" : "required unreleased")));
  auto submission = submission_of(body, task);
  if (const auto target = body.text("target"); !target.empty()) submission.targets = {target};
  if (task == Task::bisect && submission.workloads.empty() && submission.cases.empty())
    throw FieldError("cases", "name what to follow: a case or a workload.");
  return submission;
}

Submission parse_stored(std::string_view json) {
  const auto keys =
      std::string("baseline candidate task specs required revisited releases_only unreleased") +
      shared_fields + comparison_fields;
  return submission_of({json, util::words(keys)}, Task::compare);
}

std::string to_json(const Submission& submission) { return message_of(submission); }

Attachment parse_attachment(std::string_view json) {
  return parse_as<Attachment>(json, "the job's attachment is damaged");
}

std::string to_json(const Attachment& attachment) { return json_line(attachment); }

std::string isa_on(const Target& target, const Submission& submission) {
  return submission.isa.empty() || target.architecture == aarch64 ? target.isa : submission.isa;
}

RunnerFacts parse_runner(std::string_view json) {
  const RequestBody body(json,
                         util::words("id name architecture cpu isas labels emulates sandboxed"));
  body.require({"id", "name", "architecture"});
  RunnerFacts runner;
  RunnerFacts::json_fields(runner, body);
  return runner;
}

std::string to_json(const RunnerFacts& runner) { return message_of(runner); }

Assignment parse_assignment(std::string_view json) {
  return parse_as<Assignment>(json, "the answer is no job of upgate's");
}

std::string to_json(const Assignment& assignment) { return json_line(assignment); }

Abandonment parse_abandonment(std::string_view json) {
  const RequestBody body(json, {"cause", "reason", "public"});
  body.require({"cause", "reason"});
  Abandonment why;
  Abandonment::json_fields(why, body);
  return why;
}

std::string to_json(const Abandonment& why) {
  // A byte that is not UTF-8 becomes three.
  return message_of(
      Abandonment{why.cause, util::printable(why.reason.substr(0, RequestBody::longest_text / 3)),
                  why.is_public});
}

}  // namespace upgate::core
