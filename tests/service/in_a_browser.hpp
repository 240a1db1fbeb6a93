#pragma once
#include "tests/server/served.hpp"
#include "tests/service/running.hpp"
#include "tests/support/browser.hpp"

namespace upgate::test {

template <class Base>
class InABrowser : public Base {
 protected:
  void SetUp() override {
    if (!Browser::is_installed()) GTEST_SKIP() << "chromium-driver is not installed";
    Base::SetUp();
    if (!this->IsSkipped()) browser = std::make_unique<Browser>(this->folder.path());
  }

  void TearDown() override {
    if (browser) {
      EXPECT_THAT(browser->complaints(), IsEmpty());
    }
    Base::TearDown();
  }

  void await_text(const std::string& selector, const std::string& text, int minutes = 1) {
    const auto script =
        "return document.querySelector(" + json(selector).dump() + ")?.innerText ?? ''";
    const auto has_come = [&] {
      return util::contains(browser->run(script).template get<std::string>(), text);
    };
    while (!eventually(has_come)) {
      if (--minutes == 0)
        throw std::runtime_error(text + " is not in " + browser->run(script).dump());
    }
  }

  std::string downloaded(const std::string& name) {
    const auto file = this->folder / name;
    // Chromium reserves the name with an empty file, then moves the finished download over it.
    if (!eventually([&] { return fs::exists(file) && !fs::is_empty(file); }))
      throw std::runtime_error(name + " was not downloaded");
    auto text = system::read_file(file);
    fs::remove(file);
    return text;
  }

  std::string clipboard() {
    browser->command("Browser.grantPermissions", {{"permissions", {"clipboardReadWrite"}}});
    return browser->run("return navigator.clipboard.readText()");
  }

  std::unique_ptr<Browser> browser;
};

using Reviewing = InABrowser<Running>;
using Browsing = InABrowser<Served>;

}  // namespace upgate::test
