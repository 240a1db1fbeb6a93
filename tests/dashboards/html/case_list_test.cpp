#include "dashboards/html/case_list.hpp"
#include "tests/support/common.hpp"
#include "tests/support/reports.hpp"
#include "util/error.hpp"
#include "util/text.hpp"

namespace upgate::test {
namespace {

std::vector<std::string> chosen_ids(const dashboards::Parameters& query) {
  const auto review = review_with(eventful_report());
  std::vector<std::string> ids;
  for (const auto& listed : dashboards::choose_cases(dashboards::list_cases(review), query))
    ids.push_back(util::words(listed.result->id)[0]);
  return ids;
}

TEST(Cases, TheyAreFilteredSearchedAndSortedWithTheUnmeasuredLast) {
  EXPECT_THAT(chosen_ids({}), ElementsAre("--matmul", "--conv", "--softmax", "--pool", "--sum"));
  EXPECT_THAT(chosen_ids({{"sort", "-speedup"}}),
              ElementsAre("--softmax", "--conv", "--matmul", "--pool", "--sum"));
  EXPECT_THAT(chosen_ids({{"sort", "speedup"}, {"show", "timed"}}),
              ElementsAre("--conv", "--softmax"));
  EXPECT_THAT(chosen_ids({{"show", "broken"}}), ElementsAre("--matmul"));
  EXPECT_THAT(chosen_ids({{"show", "shared"}}), ElementsAre("--pool"));
  EXPECT_THAT(chosen_ids({{"q", " REF:any  Stem"}}), ElementsAre("--conv"));
  EXPECT_THAT(chosen_ids({{"implementation", "jit:avx2"}, {"workload", formula}}),
              ElementsAre("--softmax"));
  EXPECT_THAT(chosen_ids({{"finding", "crash-1"}}), ElementsAre("--matmul"));
  EXPECT_THAT(error_of<util::InputError>([] { return chosen_ids({{"show", "slow"}}); }),
              HasSubstr("broken, slower"));
}

}  // namespace
}  // namespace upgate::test
