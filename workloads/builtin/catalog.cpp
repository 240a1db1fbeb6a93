#include "workloads/builtin/catalog.hpp"

#include <fmt/format.h>

#include <map>

#include "cases/primitives.hpp"
#include "util/aliases.hpp"
#include "util/embedded.hpp"
#include "util/error.hpp"
#include "util/text.hpp"
#include "workloads/builtin/llm.hpp"
#include "workloads/builtin/networks.hpp"
#include "workloads/builtin/suite.hpp"

namespace upgate::workloads {

util::EmbeddedFiles model_files();
util::EmbeddedFiles network_files();
util::EmbeddedFiles timed_files();

namespace {

constexpr int largest_batch = 4096;
constexpr auto suite_names = "kernels models explore";

std::string model_name(const util::EmbeddedFile& file) { return fs::path(file.path).stem(); }

core::Workload load_suite(const std::string& name) {
  core::Workload suite{
      .name = name, .id = name, .is_suite = true, .has_networks = name == "models"};
  suite.facts.is_generated = name == generated_name;
  if (suite.has_networks)
    expand_networks(util::join(network_files(), "", &util::EmbeddedFile::text), suite);
  if (name != "kernels") return suite;
  expand_tables(timed_files().front().text, suite);
  suite.timed_cases = suite.cases.size();
  for (const auto& primitive : cases::all_primitives())
    expand_tables(fmt::to_string(fmt::join(primitive.suite, "")), suite);
  return suite;
}

}  // namespace

core::Workload load(std::string_view typed) {
  const auto models = model_files();
  const auto refusal = [&](std::string_view cause) {
    return util::InputError(
        "cannot use the workload '{}': {}.\nWrite kernels, models, explore, or "
        "NAME[:TYPE[:BATCH]], "
        "where NAME is one of {}, TYPE is "
        "f32, bf16, int8 or, for llm, int4, and BATCH is 1 to {}.",
        typed, cause, util::join(models, ", ", model_name), largest_batch);
  };

  const auto name = util::lower(util::trim(typed));
  const auto parts = util::split(name, ':');
  if (is_suite(name)) return load_suite(name);
  if (is_suite(parts[0])) throw refusal("it has all types, and takes no type or batch size");
  const auto* model = util::find(models, parts[0], model_name);
  if (model == nullptr) throw refusal("there is no built-in workload or file of that name");
  const auto type = parts.size() > 1 ? parts[1] : "f32";
  const bool is_llm = parts[0] == "llm";
  if (!util::is_listed(type, is_llm ? "f32 bf16 int8 int4" : "f32 bf16 int8"))
    throw refusal("unknown type");
  const int batch = parts.size() > 2 ? util::parse_number<int>(parts[2]).value_or(0) : 1;
  if (batch < 1 || batch > largest_batch || parts.size() > 3) throw refusal("bad batch size");

  core::Workload workload;
  const ModelValues values{{"type", type}, {"batch", std::to_string(batch)}};
  if (is_llm) {
    expand_llm(model->text, values, last_cache_size(), workload);
  } else {
    expand_model(model->text, values, workload);
  }
  workload.name = name;
  workload.id = fmt::format("{}:{}:{}", parts[0], type, batch);
  return workload;
}

bool is_suite(std::string_view typed) { return util::is_listed(util::lower(typed), suite_names); }

void add_revisited(const Strings& lines, core::Workload& explore) {
  for (const auto& line : lines) {
    explore.layers.push_back({.name = "revisited", .case_index = explore.cases.size()});
    explore.cases.push_back(cases::parse_case(line));
  }
}

bool is_built_in(std::string_view typed) {
  const auto name = util::split(util::lower(util::trim(typed)), ':')[0];
  return is_suite(name) || util::has(model_files(), name, model_name);
}

Strings optional_names() { return {"llm:f32", "llm:bf16", "llm:int8", "llm:int4"}; }

Strings default_names() {
  Strings names{"resnet50:f32", "resnet50:int8", "bert:f32", "bert:int8"};
  util::append(names, optional_names());
  util::append(names, util::words(suite_names));
  return names;
}

}  // namespace upgate::workloads
