#pragma once
#include <nlohmann/json_fwd.hpp>
#include <string>

// Renders the Mustache templates in dashboards/templates. Safe from any thread.
namespace upgate::dashboards {

// The data for a template. Every string is escaped. Null, false, "" and [] leave a section out. A
// key that an object lacks is looked up in the enclosing objects.
using View = nlohmann::json;

// Renders one template. `name` is its file name, without the folder and ".html".
[[nodiscard]] std::string fragment(const std::string& name, const View& view);
// Renders a template as a whole document, with the style sheet and the script inline.
[[nodiscard]] std::string page(const std::string& name, const View& view);

// A content security policy that allows only upgate's own style sheet and script. With `is_served`,
// the page may also call its server.
[[nodiscard]] std::string content_policy(bool is_served);

}  // namespace upgate::dashboards
