// The uploaded workloads, and deleting one.
#include <nlohmann/json.hpp>

#include "server/pages/page.hpp"

namespace upgate::server {
namespace {

Response show_uploads(const Call& call) {
  constexpr int most_uploads = 50;
  auto uploads = db::list_uploads(call.context.database, before_in(call.request), most_uploads + 1);
  auto view = page_of(uploads, most_uploads, &db::ListedUpload::row_id);
  view.update({{"title", "Uploads"}, {"has_rows", !uploads.empty()}, {"rows", View::array()}});
  for (const auto& upload : uploads) {
    view["rows"].push_back(
        {{"id", upload.id},
         {"state", dashboards::Badge{upload.is_private ? "Private" : "Public"}.view()},
         {"when", when_text(upload.created)},
         {"delete", links_of(call).to("uploads/" + upload.id + "/delete")}});
  }
  add_pager(view, call);
  return page_response(call, "uploads", std::move(view));
}

Response delete_from_page(const Call& call) {
  delete_upload(call);
  return redirect(call, "uploads");
}

}  // namespace

std::vector<Route> upload_pages() {
  return {{"GET", "/uploads", Scope::submit, show_uploads},
          submit_route("/uploads/{id}/delete", delete_from_page)};
}

}  // namespace upgate::server
