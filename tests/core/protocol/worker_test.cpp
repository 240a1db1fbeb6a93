#include "core/protocol/worker.hpp"

#include <rapidcheck.h>

#include "cases/case.hpp"
#include "tests/support/common.hpp"

namespace upgate::test {
namespace {
namespace protocol = core::protocol;

TEST(Protocol, AnyTextSurvivesInOneLine) {
  EXPECT_TRUE(rc::check([](std::string text, const std::vector<float>& values) {
    std::erase(text, '\0');
    text += " two\nlines ";
    const auto line = protocol::encode(protocol::Refused{protocol::Refusal::too_large, text});
    RC_ASSERT(line.find('\n') == std::string::npos);
    const auto refused =
        std::get<protocol::Refused>(protocol::decode_reply(line).value_or(protocol::Step{}));
    RC_ASSERT(refused.kind == protocol::Refusal::too_large && refused.reason == text);
    const auto done = protocol::decode_reply(protocol::encode(protocol::Done{1, values}));
    RC_ASSERT(std::get<protocol::Done>(done.value_or(protocol::Step{})).values == values);
  }));
}

TEST(Protocol, NoPartOfAMessageIsAMessage) {
  const auto problem = cases::parse_case("--conv --attr-post-ops=relu ic1ih4oc1kh1").problem;
  const auto line = protocol::encode(protocol::Prepare{.problem = problem});
  EXPECT_TRUE(protocol::decode_request(line));
  for (std::size_t length = 0; length < line.size(); ++length) {
    EXPECT_FALSE(protocol::decode_request(line.substr(0, length))) << length;
  }
  EXPECT_FALSE(protocol::decode_reply("done 1 99999999999999 "));
}

}  // namespace
}  // namespace upgate::test
