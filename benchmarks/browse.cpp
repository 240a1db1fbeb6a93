// browse URL...: how long each page takes in Chromium, from the start of its navigation until its
// script has run and a frame is drawn; and on a page of cases, how long a search then takes.
#include <fmt/core.h>

#include <algorithm>

#include "system/files.hpp"
#include "tests/support/browser.hpp"
#include "util/digest.hpp"

namespace upgate::benchmarks {
namespace {

// This runs before the page's own script. It notes the first frame after that script is ready.
constexpr auto stopwatch = R"(
window.frame = () => new Promise(done => requestAnimationFrame(() => setTimeout(done)));
window.usable = new Promise(done => addEventListener('load', done)).then(async () => {
  while (document.querySelector('#packed') && !('ready' in document.body.dataset)) await frame();
  await frame();
  return performance.now();
});)";

constexpr auto searching = R"(
const field = document.querySelector('[name=q]');
if (!field || !field.offsetParent) return null;
const count = () => document.querySelector('#count').textContent;
const [before, start] = [count(), performance.now()];
field.value = 'ic12';
field.dispatchEvent(new Event('input', {bubbles: true}));
return (async () => {
  while (count() === before) await frame();
  await frame();
  return performance.now() - start;
})();)";

std::string spread_text(std::vector<double> times) {
  std::ranges::sort(times);
  return fmt::format("median {:.0f} ms, worst {:.0f} ms", times[times.size() / 2], times.back());
}

void browse(test::Browser& browser, const std::string& url) {
  constexpr int loads = 11;
  std::vector<double> usable;
  std::vector<double> searched;
  for (int load = 0; load < loads; ++load) {
    browser.open("about:blank");
    browser.open(url);
    usable.push_back(browser.run("return usable"));
    if (const auto time = browser.run(searching); time.is_number()) searched.push_back(time);
  }
  fmt::print("  {}: usable after {}{}\n", url.substr(url.rfind('/')), spread_text(usable),
             searched.empty() ? "" : "; a search takes " + spread_text(searched));
}

}  // namespace
}  // namespace upgate::benchmarks

int main(int count, char** words) {
  using namespace upgate;
  const system::ScratchFolder folder(std::filesystem::temp_directory_path() /
                                     ("upgate-" + util::random_secret()));
  test::Browser browser(folder.path());
  browser.command("Page.addScriptToEvaluateOnNewDocument", {{"source", benchmarks::stopwatch}});
  for (int index = 1; index < count; ++index) benchmarks::browse(browser, words[index]);
}
