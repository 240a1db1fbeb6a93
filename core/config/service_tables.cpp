// The tables of an upgate.toml that say where comparisons run: [[target]] and [service].
#include <fmt/format.h>

#include "core/config/values.hpp"
#include "core/versions/spec.hpp"
#include "util/error.hpp"
#include "util/text.hpp"

namespace upgate::core::config {
namespace {

std::string without_pattern(const std::string& text) {
  return util::replace_all(text, {{"*", "v"}, {"?", "v"}});
}

std::string allowed_source(const std::string& text) {
  const auto spec = parse_spec(without_pattern(text));
  if (spec.is_folder() || !util::contains(text, ":"))
    throw util::InputError(
        "the API takes only debian:, conda:, pypi: and git: specs, such as \"git:v3.*\".");
  if (!util::contains(text, spec.url) || spec.text().size() < spec.url.size() + spec.name.size())
    throw util::InputError(
        "write each URL in full, without credentials. Only a ref may hold * or ?.");
  if (spec.source == Source::pypi) return util::normal(text);
  return util::lower(text.substr(0, text.find(':'))) + text.substr(text.find(':'));
}

std::string allowed_acl(const std::string& text) {
  const bool is_package = util::lower(text).starts_with("debian:");
  return is_package ? allowed_source(text) : allowed_source("git:" + text).substr(4);
}

std::string acl_pin(const std::string& text) {
  (void)parse_acl(text);
  return text;
}

void check_target(const toml::node& node, const Target& target) {
  const auto needs = [&](bool is_met, const char* message) {
    if (!is_met) refuse(node, message);
  };
  needs(!target.name.empty(), "a [[target]] needs a 'name'.");
  const bool is_x86_cpu = target.pretended_cpu() != nullptr;
  needs(
      target.architecture == aarch64 || ((target.cpu.empty() || is_x86_cpu) && target.acl.empty()),
      R"(an Arm 'cpu' and 'acl' need architecture = "aarch64".)");
  needs(target.architecture == x86_64 || !is_x86_cpu,
        R"(this 'cpu' needs architecture = "x86-64".)");
  needs(!target.build_only || !target.needs_speed,
        "a target that only builds cannot report speed. Keep 'build-only' or 'needs-speed'.");
  needs(target.constraint.empty() || !target.partition.empty(),
        "'constraint' is for Slurm, and needs a 'partition'.");
}

}  // namespace

Strings labels_of(const toml::node& node) {
  return list_of([](const toml::node& entry) { return util::lower(name_in(entry)); })(node);
}

void define_target(std::vector<Target>& defined, const toml::node& node) {
  Target target{.name = ""};
  const auto architecture_of = [](const toml::node& value) {
    return util::replace_all(one_of("architecture", {"x86-64", aarch64})(value), "-", "_");
  };
  auto cpus = emulated_cpus();
  util::append(cpus, pretended_cpus());
  read_table(node,
             {{"name", into(target.name, [](auto& value) { return util::normal(name_in(value)); })},
              {"architecture", into(target.architecture, architecture_of)},
              {"cpu", into(target.cpu, one_of("CPU", cpus))},
              {"compiler", into(target.compiler, text_of)},
              {"cmake-options", into(target.cmake_options, list_of(checked(cmake_option)))},
              {"acl", into(target.acl, checked(acl_pin))},
              {"build-only", into(target.build_only, flag_of)},
              {"isa", into(target.isa, [](auto& value) { return util::lower(text_of(value)); })},
              {"threads", into(target.threads, whole_between(1, 1024))},
              {"needs-speed", into(target.needs_speed, flag_of)},
              {"labels", into(target.labels, labels_of)},
              {"partition", into(target.partition, text_of)},
              {"constraint", into(target.constraint, text_of)}});
  check_target(node, target);
  if (util::has(target_names(defined), target.name))
    refuse(node, fmt::format("there is already a target '{}'. Rename this one.", target.name));
  defined.push_back(std::move(target));
}

void read_service(Service& service, const std::vector<Target>& defined, const toml::node& node) {
  const auto target_name = [&](const std::string& typed) {
    return find_target(typed, defined).name;
  };
  const auto gigabytes = [](const toml::node& value) {
    return whole_between(1, 100'000)(value) * std::int64_t{1'000'000'000};
  };
  read_table(node,
             {{"allow-sources", into(service.sources, list_of(checked(allowed_source)))},
              {"allow-acl", into(service.acls, list_of(checked(allowed_acl)))},
              {"allow-cmake-options", into(service.cmake_options, list_of(checked(cmake_option)))},
              {"default-targets", into(service.default_targets, list_of(checked(target_name)))},
              {"longest-budget", into(service.longest_budget, seconds_of)},
              {"public-pages", into(service.has_public_pages, flag_of)},
              {"memory-gb", into(service.memory, gigabytes)},
              {"job-timeout", into(service.job_timeout, seconds_of)},
              {"lease", into(service.lease, seconds_of)},
              {"runner-wait", into(service.runner_wait, seconds_of)},
              {"attempts", into(service.attempts, whole_between(1, 100))},
              {"keep-traces-days", into(service.keep_traces_days, whole_between(0, 36500))},
              {"url", into(service.url, text_of)},
              {"program", into(service.program, text_of)},
              {"runner-arguments", into(service.runner_arguments, list_of(text_of))}});
  if (service.default_targets.empty()) refuse(node, "'default-targets' needs at least one.");
}

}  // namespace upgate::core::config
