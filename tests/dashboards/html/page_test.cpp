#include <regex>
#include <set>

#include "dashboards/html/views.hpp"
#include "tests/support/common.hpp"
#include "tests/support/reports.hpp"
#include "util/embedded.hpp"

namespace upgate::dashboards {
util::EmbeddedFiles template_files();
}

namespace upgate::test {
namespace {

TEST(Html, NobodysTextBecomesMarkupOrATemplate) {
  const auto html = dashboards::html_file(review_with(eventful_report()));
  EXPECT_THAT(html, AllOf(HasSubstr("&lt;img"), HasSubstr("{{&gt;csrf.html}}"),
                          Not(HasSubstr("<img")), Not(HasSubstr("name=\"csrf\""))));
  // Only what was rendered before goes in unescaped.
  const std::regex unescaped(R"(\{\{[{&]\s*(\w+))");
  for (const auto& [path, text] : dashboards::template_files()) {
    if (!path.ends_with(".html")) continue;
    for (std::cregex_iterator found(text.begin(), text.end(), unescaped), end; found != end;
         ++found)
      EXPECT_THAT(found->str(1),
                  testing::AnyOf("body_html", "style_html", "script_html", "rows_html", "page_html",
                                 "pages_html", "packed_html"))
          << path;
  }
}

TEST(Html, NoTwoTemplatesShareAFileName) {
  std::set<fs::path> names;
  for (const auto& [path, text] : dashboards::template_files())
    EXPECT_TRUE(names.insert(fs::path(path).filename()).second) << path;
}

}  // namespace
}  // namespace upgate::test
