#pragma once
#include <unistd.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "system/child.hpp"
#include "system/http.hpp"
#include "util/text.hpp"
#include "util/url.hpp"

namespace upgate::test {

// Headless Chromium, driven through WebDriver. It resolves no name, so it reaches only loopback's
// addresses and files. What fails throws std::runtime_error.
class Browser {
 public:
  using Json = nlohmann::json;

  static bool is_installed() { return std::filesystem::exists(driver_program); }

  // Its downloads go to `folder`, and so does its driver's log.
  explicit Browser(const std::filesystem::path& folder, bool has_scripts = true)
      : has_scripts_(has_scripts) {
    auto [channel, out] = system::Channel::open();
    driver_.emplace(system::Invocation{.arguments = {driver_program, "--port=0"}}, out,
                    system::Descriptor::append_to(folder / "chromedriver.txt"));
    out = {};
    for (std::optional<std::string> line; url_.empty() && (line = channel.read_line());) {
      if (util::contains(*line, "successfully on port"))
        url_ = "http://127.0.0.1:" + util::split(util::words(*line).back(), '.')[0] + "/session";
    }
    output_.emplace(std::move(channel));
    auto flags = util::words(
        "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
        "--disable-component-update --disable-sync --disable-dev-shm-usage --window-size=1280,900");
    flags.emplace_back("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
    // Chromium does not start as root with its sandbox.
    if (geteuid() == 0) flags.emplace_back("--no-sandbox");
    const Json preferences{
        {"download.default_directory", folder},
        {"profile.managed_default_content_settings.javascript", has_scripts ? 1 : 2}};
    const Json wishes{{"goog:chromeOptions", {{"args", flags}, {"prefs", preferences}}},
                      {"goog:loggingPrefs", {{"browser", "ALL"}}},
                      {"timeouts", {{"implicit", 60'000}, {"script", 120'000}}}};
    url_ += "/" + send("", {{"capabilities", {{"alwaysMatch", wishes}}}}).value("sessionId", "");
  }
  Browser(const Browser&) = delete;
  Browser& operator=(const Browser&) = delete;
  ~Browser() {
    try {
      (void)http_.send({"DELETE", url_});
    } catch (const std::runtime_error&) {
      driver_.reset();
    }
  }

  void open(const std::string& url) { send("/url", {{"url", url}}); }
  void open_file(const std::filesystem::path& file, const std::string& fragment = {}) {
    open("file://" + util::replace_all(util::percent_encoded(file), "%2F", "/") + fragment);
    // With scripts, the file first unpacks its cases.
    if (has_scripts_) (void)element("[data-ready]");
  }

  // These wait for the element. A selector that starts with a slash is XPath.
  void click(const std::string& selector) { send(element(selector) + "/click", Json::object()); }
  void type(const std::string& selector, const std::string& keys) {
    send(element(selector) + "/value", {{"text", keys}});
  }
  // The visible text; a hidden element has none.
  std::string text(const std::string& selector) { return send(element(selector) + "/text"); }

  void set_width(int width) {
    command("Emulation.setDeviceMetricsOverride",
            {{"width", width}, {"height", 800}, {"deviceScaleFactor", 1}, {"mobile", false}});
  }

  // Sends keys to the element that has the focus.
  void press(const std::string& key) {
    const Json strokes{{{"type", "keyDown"}, {"value", key}}, {{"type", "keyUp"}, {"value", key}}};
    send("/actions", {{"actions", {{{"type", "key"}, {"id", "keys"}, {"actions", strokes}}}}});
  }
  static constexpr auto tab = "\uE004", enter = "\uE007";

  // Runs the body of a JavaScript function, whose result may be a promise.
  Json run(const std::string& script) {
    return send("/execute/sync", {{"script", script}, {"args", Json::array()}});
  }
  // A command of the DevTools protocol.
  Json command(const char* name, const Json& parameters) {
    return send("/goog/cdp/execute", {{"cmd", name}, {"params", parameters}});
  }

  // The warnings and errors on the console since the last call.
  std::vector<std::string> complaints() {
    std::vector<std::string> messages;
    for (const auto& entry : send("/se/log", {{"type", "browser"}})) {
      if (entry["level"] == "SEVERE" || entry["level"] == "WARNING")
        messages.push_back(entry["message"]);
    }
    return messages;
  }

 private:
  static constexpr auto driver_program = "/usr/bin/chromedriver";

  Json send(const std::string& path, const Json& body = {}) {
    const auto text = body.is_null() ? "" : body.dump();
    const auto reply = http_.send({body.is_null() ? "GET" : "POST", url_ + path, {}, text, 150});
    if (reply.status != 200)
      throw std::runtime_error(text.substr(0, 300) + ": " + reply.body.substr(0, 500));
    return Json::parse(reply.body)["value"];
  }

  std::string element(const std::string& selector) {
    const auto* way = selector.starts_with('/') ? "xpath" : "css selector";
    return "/element/" +
           send("/element", {{"using", way}, {"value", selector}}).front().get<std::string>();
  }

  bool has_scripts_;
  std::optional<system::Channel> output_;
  std::optional<system::Child> driver_;
  system::HttpClient http_;
  std::string url_;
};

}  // namespace upgate::test
