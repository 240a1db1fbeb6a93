// Starting, cancelling and rerunning a comparison or a search from a page.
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
       {"fault", error ? dashboards::capitalised(error->what()) : ""},
       {"faults", {{field, true}}},
       {"values", form.fields},
       {"specs", specs},
       {"sources", util::join(config.service.sources, ", ")},
       {"workloads", choices_view(workloads, items_in(form.text("workloads"), ','))},
       {"targets",
        choices_view(targets, error ? items_in(form.text("targets"), ',') : usual_targets)},
       {"has_settings",
        std::ranges::any_of(std::array{"budget", "threads", "isa", "dim", "untimed"}, has)}},
      error ? error->status : 200);
}

// The upload joins the chosen workloads, so a mistake in another field does not lose it.
void take_upload(const Call& call, Form& form) {
  if (call.form.file_name.empty()) return;
  const auto stem = fs::path(call.form.file_name).stem().string().substr(0, 64);
  try {
    if (call.form.file.size() > largest_upload) throw util::InputError("it has over 32 MiB.");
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
