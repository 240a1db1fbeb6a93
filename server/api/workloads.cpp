// The workloads that a comparison may name, and uploading one.
#include <nlohmann/json.hpp>

#include "core/protocol/request_body.hpp"
#include "server/actions.hpp"
#include "util/text.hpp"
#include "workloads/builtin/catalog.hpp"

namespace upgate::server {
namespace {

Response upload_workload(const Call& call) {
  const auto& request = call.request;
  auto name = request.parameter("name");
  if (name.empty()) name = "upload";
  if (!is_upload_name(name))
    throw core::FieldError("name", "expected up to 64 letters, digits, '-', '_' and '.'.");
  const bool is_private = request.flag("private");
  if (request.body.empty())
    throw util::InputError("the body is empty. Send the file itself: curl --data-binary @FILE.");
  if (request.header("content-type").starts_with("multipart/"))
    throw util::InputError("the body is a form. Send the file itself: curl --data-binary @FILE.");
  const auto workload =
      upload(call.context, request.body, name, request.parameter("dim"), is_private);
  const auto& id = workload.id;

  const auto coverage = core::coverage_of(core::uses_of(workload), workload.facts.skipped);
  auto response = json_response({{"id", id},
                                 {"private", workload.facts.is_private},
                                 {"cases", workload.cases.size()},
                                 {"calls", coverage.calls},
                                 {"replayed_calls", coverage.of_calls.value_or(0)}},
                                201);
  response.headers["Location"] = "/api/v1/workloads/" + id;
  return response;
}

Response show_upload(const Call& call) {
  const auto upload = db::find_upload(call.context.database, call.parts[0]);
  if (!upload) throw HttpError(404, "no upload has this id.");
  if (upload->is_private) {
    call.caller.require(Scope::see_private);
    if (!call.request.flag("private")) throw HttpError(403, "it is private. Add ?private=true.");
  }
  return {200, upload->saved};
}

Response remove_upload(const Call& call) {
  delete_upload(call);
  return {204};
}

Response list_workloads(const Call& call) {
  auto listed = Json::array();
  const auto add = [&](const core::Declaration& entry, const char* kind) {
    listed.push_back({{"name", entry.name},
                      {"kind", kind},
                      {"private", entry.is_private},
                      {"labels", entry.labels}});
  };
  for (const auto& name : workloads::default_names()) add({name}, "built-in");
  for (const auto& entry : call.context.file.config.workloads)
    add(entry, entry.command ? "command" : "file");
  return json_response({{"workloads", listed}});
}

}  // namespace

std::vector<Route> workload_routes() {
  const std::string all = "/api/v1/workloads";
  return {{"GET", all, Scope::read, list_workloads},
          {"POST", all, Scope::submit, upload_workload, util::words("name private dim"),
           largest_upload, Lane::imports},
          {"GET", all + "/{id}", Scope::read, show_upload, {"private"}},
          {"DELETE", all + "/{id}", Scope::submit, remove_upload}};
}

}  // namespace upgate::server
