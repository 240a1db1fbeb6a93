// The tables of an upgate.toml for upgrade pull requests: [[pin]], [branches], [pull-requests],
// [[nightly]] and [github].
#include <fmt/format.h>

#include <algorithm>

#include "cases/case.hpp"
#include "core/config/values.hpp"
#include "core/versions/spec.hpp"
#include "util/text.hpp"

namespace upgate::core::config {
namespace {

auto with_one_placeholder(const char* example) {
  return [example](const toml::node& node) {
    auto text = text_of(node);
    if (text.starts_with("{}") || !util::contains(text, "{}") ||
        text.find("{}") != text.rfind("{}")) {
      refuse(node, fmt::format(R"(expected text with one {{}} for the version, such as "{}". It )"
                               "is no regular expression.",
                               example));
    }
    return text;
  };
}

std::string spec_with_placeholder(const toml::node& node) {
  auto text = with_one_placeholder("git:v{}")(node);
  const auto source = util::lower(text.substr(0, text.find(':')));
  if (source != "git" && source != "debian" && source != "conda")
    refuse(node, "a pin's spec starts with git:, debian: or conda:.");
  checked([](const auto& typed) { return parse_spec(util::replace_all(typed, "{}", "1")); })(node);
  return text;
}

std::string path_in_repository(const toml::node& node) {
  auto path = util::replace_all(text_of(node), "\\", "/");
  if (path.starts_with("./")) path.erase(0, 2);
  while (path.ends_with('/')) path.pop_back();
  if (path.empty() || path.starts_with('/') || util::has(util::split(path, '/'), ".."))
    refuse(node, R"(expected a path from the repository's root, such as "docker/Dockerfile".)");
  return path;
}

Strictness strictness_of(const toml::node& node) {
  if (node.is_boolean() && !flag_of(node)) return Strictness::off;
  const Strings names{"off", "warn", "refuse"};
  if (!node.is_string()) refuse(node, R"(expected "off", "warn" or "refuse".)");
  return static_cast<Strictness>(std::ranges::find(names, one_of("choice", names)(node)) -
                                 names.begin());
}

std::string label_of(const toml::node& node) {
  constexpr std::size_t longest_label = 50;
  auto label = util::trim(node.value_or(std::string()));
  if (!node.is_string() || label.size() > longest_label)
    refuse(node, R"(expected a label of up to 50 bytes, or "" for none.)");
  return label;
}

std::string web_address(const toml::node& node) {
  constexpr std::size_t longest_url = 200;
  auto url = text_of(node);
  while (url.ends_with('/')) url.pop_back();
  if (!(url.starts_with("https://") || url.starts_with("http://")) ||
      !util::is_word(url, ":/.-_~%[]"))
    refuse(node, R"(expected a URL without credentials or a query, such as "https://ci.example".)");
  if (url.size() > longest_url) refuse(node, "a URL has at most 200 characters.");
  return url;
}

std::string repository_of(const toml::node& node) {
  auto name = util::lower(text_of(node));
  if (const auto parts = util::split(name, '/');
      parts.size() != 2 || !util::is_word(parts[0], "-_") || !util::is_word(parts[1], "-_.*?"))
    refuse(node, R"(expected OWNER/NAME, such as "acme/framework" or "acme/*".)");
  return name;
}

std::chrono::minutes time_of_day(const toml::node& node) {
  const auto time = node.value<toml::time>();
  auto parts = util::split(
      util::trim(util::replace_all(util::upper(node.value_or(std::string())), "UTC", "")), ':');
  if (time) parts = {std::to_string(time->hour), std::to_string(time->minute)};
  const auto hour = util::parse_number<unsigned>(parts.front()).value_or(24);
  const auto minute = parts.size() < 2 ? 60 : util::parse_number<unsigned>(parts[1]).value_or(60);
  if (hour >= 24 || minute >= 60 || (parts.size() > 2 && parts[2] != "00"))
    refuse(node, R"(expected a time of day in UTC, such as "02:30".)");
  return std::chrono::minutes(60 * hour + minute);
}

// The keys that [pull-requests] and [[nightly]] share: what a comparison runs, and how.
Keys run_keys(Submission& run) {
  const auto case_id = [](const std::string& line) { return cases::parse_case(line).id; };
  return {{"workloads", into(run.workloads, list_of(text_of))},
          {"cases", into(run.cases, list_of(checked(case_id)))},
          {"targets", into(run.targets, list_of(text_of))},
          {"cmake-options", into(run.cmake_options, list_of(checked(cmake_option)))},
          {"isa", into(run.isa, [](auto& value) { return util::lower(name_in(value)); })},
          {"threads", into(run.threads, whole_between(1, 1024))},
          {"budget", into(run.budget, seconds_of)},
          {"explore", into(run.exploring, seconds_of)},
          {"timing", into(run.is_timed, flag_of)}};
}

}  // namespace

PinRule read_pin(const toml::node& node) {
  PinRule rule;
  read_table(node, {{"name", into(rule.name, text_of)},
                    {"file", into(rule.file, path_in_repository)},
                    {"pattern", into(rule.pattern, with_one_placeholder("ONEDNN_VERSION={}"))},
                    {"spec", into(rule.spec, spec_with_placeholder)},
                    {"patches", into(rule.patches, list_of(path_in_repository))},
                    {"targets", into(rule.targets, list_of(text_of))},
                    {"ignore", into(rule.is_ignored, flag_of)}});
  if (rule.name.empty() && rule.file.empty()) refuse(node, "a [[pin]] needs a 'name' or a 'file'.");
  if (!rule.pattern.empty() && rule.file.empty()) refuse(node, "a 'pattern' needs its 'file'.");
  if (!rule.spec.empty() && rule.pattern.empty()) refuse(node, "a 'spec' needs a 'pattern'.");
  return rule;
}

void read_branches(Branches& branches, const toml::node& node) {
  read_table(node, {{"main", into(branches.main_branch, text_of)},
                    {"release", into(branches.release, list_of(text_of))},
                    {"unreleased", into(branches.unreleased, strictness_of)},
                    {"dropped-commits", into(branches.dropped_commits, strictness_of)},
                    {"not-a-fix", into(branches.not_a_fix, strictness_of)},
                    {"not-on-main", into(branches.not_on_main, strictness_of)},
                    {"no-nightly", into(branches.no_nightly, strictness_of)}});
}

void read_pull_requests(PullRequests& pulls, const toml::node& node) {
  auto keys = run_keys(pulls.run);
  util::append(keys, {{"pass-label", into(pulls.labels[0], label_of)},
                      {"fail-label", into(pulls.labels[1], label_of)},
                      {"undecided-label", into(pulls.labels[2], label_of)},
                      {"author-labels", into(pulls.author_labels, list_of(text_of))},
                      {"always-report", into(pulls.always_reports, flag_of)}});
  read_table(node, keys);
}

void add_nightly(std::vector<Nightly>& nightlies, const toml::node& node) {
  Nightly nightly;
  const auto spec_of = [](const std::string& typed) {
    const auto spec = parse_spec(typed);
    if (spec.is_folder()) throw util::InputError("a server takes no prefix: or env:.");
    return spec.text();
  };
  const auto url_of = [](const std::string& typed) {
    if (parse_spec("git:" + typed + "#v1").text().size() < typed.size() + sizeof "git:#v")
      throw util::InputError("write the URL without credentials, since runners get this file.");
    return typed;
  };
  auto keys = run_keys(nightly.run);
  keys.insert(keys.begin(),
              {{"repository", into(nightly.repository, repository_of)},
               {"url", into(nightly.url, checked(url_of))},
               {"pinned", into(nightly.pinned, checked(spec_of))},
               {"upstream", into(nightly.upstream, checked(url_of))},
               {"against", into(nightly.against, list_of(one_of("choice", {"release", "head"})))},
               {"at", into(nightly.at, time_of_day)}});
  read_table(node, keys);
  if (!util::is_word(nightly.repository, "/-_."))
    refuse(node, R"(a [[nightly]] needs one 'repository', such as "acme/framework".)");
  if (nightly.against.empty()) refuse(node, R"('against' needs "release", "head" or both.)");
  if (util::has(nightlies, nightly.repository, &Nightly::repository))
    refuse(node,
           fmt::format("there is already a [[nightly]] of {}. Keep one.", nightly.repository));
  nightlies.push_back(std::move(nightly));
}

GitHub read_github(const toml::node& node) {
  GitHub github;
  const auto id_of = [](const toml::node& value) {
    return value.is_integer() ? std::to_string(value.value_or(std::int64_t{})) : name_in(value);
  };
  const auto mention_of = [](const toml::node& value) {
    const auto name = util::replace_all(text_of(value), "@", "");
    if (!util::is_word(name, "-_")) refuse(value, R"(expected a name such as "upgate".)");
    return util::lower(name);
  };
  read_table(node, {{"repositories", into(github.repositories, list_of(repository_of))},
                    {"api-url", into(github.api_url, web_address)},
                    {"app-id", into(github.app_id, id_of)},
                    {"name", into(github.name, mention_of)},
                    {"public-url", into(github.public_url, web_address)},
                    {"ca-file", into(github.ca_file, text_of)},
                    {"write-pause", into(github.write_pause, seconds_of)}});
  if (github.repositories.empty())
    refuse(node, R"([github] needs 'repositories', such as ["acme/framework"].)");
  return github;
}

}  // namespace upgate::core::config
