#include "dashboards/html/page.hpp"

#include <fmt/core.h>

#include <kainjow/mustache.hpp>
#include <map>
#include <nlohmann/json.hpp>

#include "util/digest.hpp"
#include "util/embedded.hpp"
#include "util/text.hpp"

namespace upgate::dashboards {

util::EmbeddedFiles template_files();

namespace {
namespace mustache = kainjow::mustache;

// All templates, by file name without the folder. Mustache looks up a partial in the same way as a
// value. File names have a dot and the keys of views do not, so a user's text is never a template.
const mustache::data& templates() {
  static const auto all = [] {
    mustache::data files;
    for (const auto& [path, text] : template_files()) {
      // The final newline is dropped, since a partial may be used in the middle of a line.
      const auto lines = text.substr(0, text.find_last_not_of('\n') + 1);
      files.set(std::string(path.substr(path.rfind('/') + 1)), std::string(lines));
    }
    // Wraps each word, or a browser would break a line after a flag's hyphens. `render` escapes.
    files.set("words",
              mustache::lambda2([](const std::string& text, const mustache::renderer& render) {
                return "<span class=w>" +
                       util::replace_all(render(text), " ", " </span><span class=w>") + "</span>";
              }));
    return files;
  }();
  return all;
}

const std::string& file_text(const std::string& name) {
  const auto* file = templates().get(name);
  if (file == nullptr) throw std::logic_error("there is no template " + name);
  return file->string_value();
}

mustache::data data_of(const View& view) {
  if (view.is_object()) {
    mustache::data object;
    for (const auto& [key, value] : view.get_ref<const View::object_t&>())
      object[key] = data_of(value);
    return object;
  }
  if (view.is_array()) {
    mustache::data list(mustache::data::type::list);
    for (const auto& item : view) list.push_back(data_of(item));
    return list;
  }
  if (view.is_number()) return view.dump();
  if (!view.is_string()) return view == true;
  const auto& text = view.get_ref<const std::string&>();
  return text.empty() ? mustache::data(false) : mustache::data(text);
}

std::string render_template(const std::string& name, const mustache::data& data) {
  thread_local std::map<std::string, mustache::mustache> parsed;
  auto& form = parsed.try_emplace(name, file_text(name + ".html")).first->second;
  mustache::context<std::string> context(&templates());
  context.push(&data);
  auto text = form.render(context);
  if (!form.is_valid()) throw std::logic_error(name + ".html: " + form.error_message());
  return text;
}

}  // namespace

std::string fragment(const std::string& name, const View& view) {
  return render_template(name, data_of(view));
}

std::string page(const std::string& name, const View& view) {
  // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): it loses track of a unique_ptr
  auto data = data_of(view);
  data.set("body_html", render_template(name, data));
  data.set("style_html", file_text("upgate.css"));
  data.set("script_html", file_text("upgate.js"));
  return render_template("layout", data) + "\n";
}

std::string content_policy(bool is_served) {
  static const auto common = fmt::format(
      "default-src 'none'; style-src 'sha256-{}'; script-src 'sha256-{}'; img-src data:; "
      "base-uri 'none'",
      util::sha256_base64(file_text("upgate.css")), util::sha256_base64(file_text("upgate.js")));
  return common + (is_served ? "; connect-src 'self'; form-action 'self'; frame-ancestors 'none'"
                             : "; form-action 'none'");
}

}  // namespace upgate::dashboards
