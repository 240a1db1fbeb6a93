#include "core/protocol/worker.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <string_view>

// Workers are compiled on the user's machine, also for other targets, so this file uses only the
// standard library. A message is its verb and its fields, each followed by a space. Lists and
// strings start with their length. A string's newlines travel as NULs, which no name or path holds.
namespace upgate::core::protocol {
namespace {

constexpr std::array request_verbs{"place",  "prepare", "chain",  "time",    "read",
                                   "weigh",  "check",   "survey", "explain", "layers",
                                   "create", "screen",  "count"};
constexpr std::array reply_verbs{"loaded", "step", "chose", "done", "refused", "crash", "created"};

template <class Value>
constexpr bool travels_as_int = std::is_same_v<Value, bool> || std::is_enum_v<Value>;

template <class Value>
constexpr bool is_list = false;
template <class Element>
constexpr bool is_list<std::vector<Element>> = true;

template <class Value>
void put(std::string& line, Value& value) {
  if constexpr (travels_as_int<Value>) {
    line += std::to_string(static_cast<int>(value)) + ' ';
  } else if constexpr (std::is_arithmetic_v<Value>) {
    std::array<char, 32> digits{};
    line.append(digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr) += ' ';
  } else if constexpr (std::is_same_v<Value, std::string>) {
    std::ranges::replace(value, '\n', '\0');
    line += std::to_string(value.size()) + ' ' + value + ' ';
  } else if constexpr (is_list<Value>) {
    line += std::to_string(value.size()) + ' ';
    for (auto& element : value) put(line, element);
  } else {
    std::apply([&](auto&... field) { (put(line, field), ...); }, value.fields());
  }
}

template <class Value>
bool take(std::string_view& rest, Value& value) {
  std::size_t number = 0;
  if constexpr (travels_as_int<Value>) {
    const bool ok = take(rest, number);
    value = static_cast<Value>(number);
    return ok;
  } else if constexpr (std::is_arithmetic_v<Value>) {
    const auto [end, error] = std::from_chars(rest.begin(), rest.end(), value);
    if (error != std::errc{} || end == rest.end() || *end != ' ') return false;
    rest.remove_prefix(end + 1 - rest.begin());
    return true;
  } else if constexpr (std::is_same_v<Value, std::string>) {
    if (!take(rest, number) || number >= rest.size()) return false;
    value = rest.substr(0, number);
    std::ranges::replace(value, '\0', '\n');
    rest.remove_prefix(number + 1);
    return true;
  } else if constexpr (is_list<Value>) {
    if (!take(rest, number)) return false;
    while (value.size() < number) {
      if (!take(rest, value.emplace_back())) return false;
    }
    return true;
  } else {
    return std::apply([&](auto&... field) { return (take(rest, field) && ...); }, value.fields());
  }
}

template <class Message>
std::string encode_message(Message& message, const auto& verbs) {
  auto line = std::string(verbs.at(message.index())) + ' ';
  std::visit([&](auto& body) { put(line, body); }, message);
  return line;
}

template <class Message, std::size_t index = 0>
std::optional<Message> decode_message(std::string_view line, const auto& verbs) {
  if constexpr (index == std::variant_size_v<Message>) {
    return std::nullopt;
  } else {
    const auto verb = std::string(verbs[index]) + ' ';
    if (!line.starts_with(verb)) return decode_message<Message, index + 1>(line, verbs);
    line.remove_prefix(verb.size());
    std::variant_alternative_t<index, Message> body;
    if (!take(line, body) || !line.empty()) return std::nullopt;
    return body;
  }
}

}  // namespace

std::string encode(CpuidTable table) {
  std::string text;
  put(text, table);
  return text;
}

std::optional<CpuidTable> decode_cpuid_table(std::string_view text) {
  CpuidTable table;
  return take(text, table) ? std::optional(std::move(table)) : std::nullopt;
}

std::string encode(Request request) { return encode_message(request, request_verbs); }
std::string encode(Reply reply) { return encode_message(reply, reply_verbs); }

std::optional<Request> decode_request(const std::string& line) {
  return decode_message<Request>(line, request_verbs);
}

std::optional<Reply> decode_reply(const std::string& line) {
  return decode_message<Reply>(line, reply_verbs);
}

}  // namespace upgate::core::protocol
