#include "server/http/form.hpp"

#include <cgicc/Cgicc.h>

#include "util/text.hpp"

namespace upgate::server {
namespace {

class PostedBody : public cgicc::CgiInput {
 public:
  explicit PostedBody(const Request& request) : request_(request) {}

  std::size_t read(char* data, std::size_t length) override {
    return request_.body.copy(data, length);
  }

  std::string getenv(const char* variable) override {
    const std::string_view name = variable;
    if (name == "REQUEST_METHOD") return "POST";
    if (name == "CONTENT_LENGTH") return std::to_string(request_.body.size());
    return name == "CONTENT_TYPE" ? request_.header("content-type") : "";
  }

 private:
  const Request& request_;
};

}  // namespace

std::string Form::text(const std::string& name) const {
  const auto found = fields.find(name);
  return found == fields.end() ? "" : util::trim(found->second);
}

Form read_form(const Request& request, bool takes_files) {
  if (!takes_files || !request.header("content-type").starts_with("multipart/form-data"))
    return {parameters_in(request.body)};
  try {
    PostedBody body(request);
    const cgicc::Cgicc parts(&body);
    Form form;
    for (const auto& entry : parts.getElements()) {
      auto& value = form.fields[entry.getName()];
      value += (value.empty() ? "" : ",") + entry.getValue();
    }
    for (const auto& file : parts.getFiles()) {
      form.file_name = file.getFilename();
      form.file = file.getData();
    }
    return form;
  } catch (const std::exception&) {
    throw HttpError(400, "the form arrived damaged. Go back, and send it again.");
  }
}

}  // namespace upgate::server
