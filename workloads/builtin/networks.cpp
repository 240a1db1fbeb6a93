#include "workloads/builtin/networks.hpp"

#include <map>
#include <set>

#include "util/text.hpp"
#include "workloads/builtin/model.hpp"

namespace upgate::workloads {
namespace {

struct Block {
  Strings heading, steps;
};

std::vector<Block> blocks_in(std::string_view text) {
  std::vector<Block> blocks;
  for (const auto& line : util::split(text, '\n')) {
    const auto content = util::trim(line.substr(0, line.find('#')));
    if (content.empty()) continue;
    if (line.starts_with(' ')) {
      util::append(blocks.back().steps, util::split(content, ';'));
    } else {
      blocks.push_back({util::words(content)});
    }
  }
  return blocks;
}

class NetworkReader {
 public:
  explicit NetworkReader(core::Workload& workload) : workload_(workload) {}

  void read(const Block& block) {
    const auto& name = block.heading.at(1);
    if (block.heading[0] == "define") {
      defined_[name] = &block;
      return;
    }
    network_ = name;
    values_.clear();
    own_cases_.clear();
    for (const auto& step : block.steps) take(step, {});
  }

 private:
  void take(const std::string& step, ModelValues parameters) {
    parameters.insert(values_.begin(), values_.end());
    const auto line = util::trim(substituted(step, parameters));
    const auto words = util::words(line);
    if (line.starts_with("--")) return add(util::replace_all(line, "=none", "="));
    if (words.at(0) == "set") {
      values_[words.at(1)] = util::trim(line.substr(line.find('=') + 1));
      return;
    }
    const auto& [heading, steps] = *defined_.at(words[0]);
    if (words.size() + 1 != heading.size()) throw std::logic_error("a wrong call: " + line);
    ModelValues passed;
    for (std::size_t index = 1; index < words.size(); ++index)
      passed[heading[index + 1]] = words[index];
    for (const auto& inner : steps) take(inner, passed);
  }

  void add(const std::string& line) {
    auto parsed = cases::parse_case(line);
    const auto [place, is_new] = places_.try_emplace(parsed.id, workload_.cases.size());
    if (is_new) workload_.cases.push_back(std::move(parsed));
    if (own_cases_.insert(place->second).second)
      workload_.layers.push_back({.name = network_, .case_index = place->second});
  }

  core::Workload& workload_;
  std::map<std::string, const Block*> defined_;
  std::map<std::string, std::size_t> places_;  // in the workload's cases, by id
  std::string network_;
  ModelValues values_;
  std::set<std::size_t> own_cases_;
};

}  // namespace

void expand_networks(std::string_view text, core::Workload& workload) {
  NetworkReader reader(workload);
  for (const auto& block : blocks_in(text)) reader.read(block);
}

}  // namespace upgate::workloads
