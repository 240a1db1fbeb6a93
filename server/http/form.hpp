#pragma once
#include "server/http/message.hpp"

namespace upgate::server {

// What a page's form sent. A field that came several times is a list, with commas.
struct Form {
  std::map<std::string, std::string> fields;
  std::string file_name, file;  // of its one upload; the name is empty if there is none

  // Without blanks around it; empty if it was not sent.
  [[nodiscard]] std::string text(const std::string& name) const;
};

// Without `takes_files`, a multipart body is not looked into. Throws HttpError.
[[nodiscard]] Form read_form(const Request& request, bool takes_files);

}  // namespace upgate::server
