// Starting, cancelling and rerunning a comparison or a search from a page.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "cases/shell_words.hpp"
#include "core/protocol/request_body.hpp"
#include "core/report/json.hpp"
#include "dashboards/wording/headline.hpp"
#include "db/comparisons.hpp"
#include "server/pages/page.hpp"
#include "util/digest.hpp"
#include "util/text.hpp"
#include "workloads/choice.hpp"

namespace upgate::server {
namespace {

Strings items_in(const std::string& text, char separator) {
  auto items = util::map(util::split(text, separator), util::trim);
  std::erase(items, "");
  return items;
}

// A pasted case may go on over several lines.
Strings cases_in(const std::string& text) {
  Strings cases;
  for (const auto& line : items_in(text, '\n')) {
    if (cases.empty() || !cases::is_continued(cases.back())) {
      cases.push_back(line);
    } else {
      cases.back() += '\n' + line;
    }
  }
  return cases;
}

// A name that is chosen but not offered is an upload.
View choices_view(Strings offered, const Strings& chosen) {
  for (const auto& name : chosen) util::add_once(offered, name);
  return util::map(offered, [&](const std::string& name) {
    return View{{"name", name},
                {"text", dashboards::workload_title(name)},
                {"is_chosen", util::has(chosen, name)}};
  });
}

core::Task task_in(const Form& form) {
  return core::from_name<core::Task>(form.text("task")).value_or(core::Task::compare);
}

// An error names a field as the API does, and the form has a label for it.
std::string in_form_words(const HttpError& error) {
  static const std::map<std::string, std::string> labels{{"baseline", "Baseline"},
                                                         {"candidate", "Candidate"},
                                                         {"specs", "Versions"},
                                                         {"workloads", "Workloads"},
                                                         {"file", "Your own log or model"},
                                                         {"cases", "Cases"},
                                                         {"required", "Required fixes"},
                                                         {"targets", "Targets"},
                                                         {"target", "Target"},
                                                         {"budget", "Timing budget"},
                                                         {"threads", "Threads"},
                                                         {"isa", "ISA"},
                                                         {"dim", "Sizes of an ONNX model"}};
  const std::string text = error.what();
  const auto quoted = "'" + error.field + "': ";
  const auto parts = util::split(util::replace_all(error.field, "]", ""), '[');
  if (!labels.contains(parts[0]) || !text.starts_with(quoted)) return dashboards::capitalised(text);
  const auto index = util::parse_number<int>(parts.back());
  const bool has_lines = index && util::is_listed(parts[0], "specs cases required");
  return labels.at(parts[0]) + (has_lines ? fmt::format(", no. {}", *index + 1) : "") + ": " +
         text.substr(quoted.size());
}

// Empty if the submission has anything that the form has no field for.
std::optional<Form> form_of(const core::Submission& submission) {
  const auto& acls = submission.acls;
  if (!submission.cmake_options.empty() || !acls.baseline.empty() || !acls.candidate.empty() ||
      !submission.attachment.empty() || submission.seed != 0 || submission.exploring ||
      submission.takes_unreleased)
    return std::nullopt;
  return Form{{{"task", name_of(submission.task)},
               {"baseline", submission.specs.baseline},
               {"candidate", submission.specs.candidate},
               {"specs", util::join(submission.versions, "\n")},
               {"releases_only", submission.stops_at_releases ? "true" : ""},
               {"workloads", util::join(submission.workloads, ",")},
               {"cases", util::join(submission.cases, "\n")},
               {"required", util::join(submission.required, "\n")},
               {"targets", util::join(submission.targets, ",")},
               {"budget", submission.budget ? fmt::format("{}", submission.budget->count()) : ""},
               {"threads", submission.threads > 0 ? std::to_string(submission.threads) : ""},
               {"isa", submission.isa},
               {"untimed", submission.is_timed ? "" : "true"}}};
}

std::optional<Form> stored_form(const Call& call, db::Id id) {
  const auto stored = db::submission_of(call.context.database, id);
  return stored.empty() ? std::nullopt : form_of(core::parse_stored(stored));
}

Response form_page(const Call& call, const Form& form, const std::optional<HttpError>& error) {
  const auto& config = call.context.file.config;
  const auto workloads = workloads::default_names(config.workloads);
  const auto targets = core::target_names(config.targets);
  std::set<std::string> specs;
  for (const auto& earlier : db::list_comparisons(call.context.database, {.limit = 20}))
    specs.insert({earlier.baseline, earlier.candidate});
  const auto field = error ? error->field.substr(0, error->field.find('[')) : "";
  const auto has = [&](const char* name) { return !form.text(name).empty(); };
  const auto task = task_in(form);
  const bool is_search = task != core::Task::compare;
  const auto* noun =
      std::array{"comparison", "bisection", "recommendation"}.at(static_cast<std::size_t>(task));
  auto usual_targets = config.service.default_targets;
  if (is_search) usual_targets.resize(1);
  return page_response(
      call, "new",
      {{"title", std::string("New ") + noun},
       {"noun", noun},
       {"task", name_of(task)},
       {std::string("is_") + name_of(task), true},
       {"target_input", is_search ? "radio" : "checkbox"},
       // A second click, or a reload, starts nothing more.
       {"key", util::random_secret()},
       {"fault", error ? in_form_words(*error) : ""},
       {"largest_upload", largest_upload},
       {"too_large", too_large_text()},
       {"faults", {{field, true}}},
       {"values", form.fields},
       {"specs", specs},
       {"sources", util::join(config.service.sources, ", ")},
       {"workloads", choices_view(workloads, items_in(form.text("workloads"), ','))},
       {"targets",
        choices_view(targets, error || has("targets") ? items_in(form.text("targets"), ',')
                                                      : usual_targets)},
       {"has_settings",
        std::ranges::any_of(std::array{"budget", "threads", "isa", "dim", "untimed"}, has)}},
      error ? error->status : 200);
}

// The upload joins the chosen workloads, so a mistake in another field does not lose it.
void take_upload(const Call& call, Form& form) {
  if (call.form.file_name.empty()) return;
  const auto stem = fs::path(call.form.file_name).stem().string().substr(0, 64);
  try {
    if (call.form.file.size() > largest_upload) throw util::InputError(too_large_text());
    const auto workload =
        upload(call.context, call.form.file, is_upload_name(stem) ? stem : "upload",
               form.text("dim"), !form.text("private").empty());
    form.fields["workloads"] += "," + workload.id;
  } catch (const HttpError& problem) {
    throw core::FieldError("file", problem.what());
  } catch (const util::InputError& error) {
    throw core::FieldError("file", error.what());
  }
}

// The "private" box also applies to a file that an earlier try uploaded.
void keep_uploads_private(const Call& call, Form& form) {
  if (form.text("private").empty()) return;
  auto names = items_in(form.text("workloads"), ',');
  for (auto& name : names) name = make_upload_private(call.context.database, name);
  form.fields["workloads"] = util::join(names, ",");
}

// Goes through the API's JSON, so that the form gets the same checks.
core::Submission submission_in(const Form& form) {
  View json{{"workloads", items_in(form.text("workloads"), ',')},
            {"cases", cases_in(form.text("cases"))},
            {"isa", form.text("isa")},
            {"timing", form.text("untimed").empty()}};
  for (const auto* name : {"budget", "threads"}) {
    const auto number = util::parse_number<double>(form.text(name));
    if (number && std::isfinite(*number)) {
      json[name] = *number;
    } else if (!form.text(name).empty()) {
      throw core::FieldError(name, "expected a number, such as 8 or 2.5.");
    }
  }
  const auto task = task_in(form);
  if (task == core::Task::compare) {
    json.update({{"baseline", form.text("baseline")},
                 {"candidate", form.text("candidate")},
                 {"targets", items_in(form.text("targets"), ',')}});
    return core::parse_submission(core::json_line(json));
  }
  json.update({{"specs", util::words(util::replace_all(form.text("specs"), ",", " "))},
               {"target", form.text("targets")}});
  if (task == core::Task::bisect) json["releases_only"] = !form.text("releases_only").empty();
  if (task == core::Task::recommend) json["required"] = cases_in(form.text("required"));
  return core::parse_search(core::json_line(json), task);
}

Response show_form(const Call& call) {
  if (const auto from = call.request.number("from", 0, 1, std::numeric_limits<db::Id>::max())) {
    if (const auto form = stored_form(call, from)) return form_page(call, *form, std::nullopt);
    throw HttpError(404, "there is no comparison or search {} that this form can start.", from);
  }
  return form_page(call, {{{"task", call.request.parameter("task")}}}, std::nullopt);
}

Response start_comparison(const Call& call) {
  Form form{call.form.fields};
  try {
    keep_uploads_private(call, form);
    take_upload(call, form);
    const auto submission = submission_in(form);
    // A user who goes back and changes a field wants another comparison.
    const auto key = util::sha256(form.text("key") + core::to_json(submission));
    return redirect(
        call, path_of({.id = submit(call, submission, key), .task = name_of(submission.task)}));
  } catch (...) {
    return form_page(call, form, current_error());
  }
}

// `find` is comparison_at or search_at.
template <auto find>
Response cancel_from_page(const Call& call) {
  const auto found = find(call, call.id());
  call.context.queue.cancel(found.id);
  return redirect(call, path_of(found));
}

template <auto find>
Response rerun_from_page(const Call& call) {
  const auto found = find(call, call.id());
  rerun(call, found, {});
  return redirect(call, path_of(found));
}

}  // namespace

std::string too_large_text() {
  return fmt::format(
      "A file may have at most {} MiB. Compress it with gzip, or choose the small file that "
      "'upgate workload import FILE -o NAME.json' makes of it.",
      largest_upload >> 20U);
}

std::string edit_link(const Call& call, const db::Comparison& comparison) {
  if (!call.caller.may(Scope::submit) || !stored_form(call, comparison.id)) return {};
  return links_of(call).to("new", {{"from", std::to_string(comparison.id)}});
}

std::vector<Route> form_pages() {
  return {
      {"GET", "/new", Scope::submit, show_form},
      submit_route("/new", start_comparison, largest_upload + largest_submission, Lane::imports),
      submit_route("/comparisons/{id}/cancel", cancel_from_page<comparison_at>),
      submit_route("/comparisons/{id}/rerun", rerun_from_page<comparison_at>),
      submit_route("/searches/{id}/cancel", cancel_from_page<search_at>),
      submit_route("/searches/{id}/rerun", rerun_from_page<search_at>)};
}

}  // namespace upgate::server
