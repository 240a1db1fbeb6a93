#include "workloads/builtin/model.hpp"

#include <algorithm>
#include <map>

#include "util/text.hpp"

namespace upgate::workloads {
namespace {

class Expander {
 public:
  Expander(const std::string& type, int batch)
      : values_{{"type", type}, {"batch", std::to_string(batch)}} {}

  void read(std::string line) {
    if (line.empty() || line.starts_with('#')) return;
    if (line.starts_with('[')) {
      const auto end = line.find(']');
      if (std::ranges::count(util::words(line.substr(1, end - 1)), values_["type"]) == 0) return;
      line.erase(0, end + 1);
    }
    line = substitute(line);
    const auto words = util::words(line);
    if (words.at(0) == "set") {
      values_[words.at(1)] = util::trim(line.substr(line.find('=') + 1));
    } else if (words[0] == "repeat") {
      repeats_ = std::stoi(words.at(1));
      first_repeated_ = std::ssize(workload_.layers);
    } else if (words[0] == "end") {
      auto& layers = workload_.layers;
      const std::vector body(layers.begin() + first_repeated_, layers.end());
      while (--repeats_ > 0) layers.insert(layers.end(), body.begin(), body.end());
    } else {
      add_layer(util::split(line, '|'));
    }
  }

  [[nodiscard]] const core::Workload& workload() const { return workload_; }

 private:
  [[nodiscard]] std::string substitute(std::string line) const {
    for (auto open = line.find('{'); open != std::string::npos; open = line.find('{', open)) {
      const auto length = line.find('}', open) - open + 1;
      const auto factors = util::split(line.substr(open + 1, length - 2), '*');
      const auto& value = values_.at(factors[0]);
      line.replace(
          open, length,
          factors.size() == 1 ? value : std::to_string(std::stoll(value) * std::stoll(factors[1])));
    }
    return line;
  }

  void add_layer(const std::vector<std::string>& columns) {
    auto parsed = cases::parse_case(columns.at(2));
    auto& cases = workload_.cases;
    const std::size_t index = std::ranges::find(cases, parsed.id, &cases::Case::id) - cases.begin();
    if (index == cases.size()) cases.push_back(std::move(parsed));
    const auto arrow = columns[1].find("->");
    workload_.layers.push_back({.name = util::trim(columns[0]),
                                .case_index = index,
                                .inputs = util::words(columns[1].substr(0, arrow)),
                                .output = util::trim(columns[1].substr(arrow + 2))});
  }

  std::map<std::string, std::string> values_;
  core::Workload workload_;
  int repeats_ = 0;
  std::ptrdiff_t first_repeated_ = 0;
};

}  // namespace

core::Workload expand_model(std::string_view text, const std::string& type, int batch) {
  Expander expander(type, batch);
  for (const auto& line : util::split(text, '\n')) expander.read(util::trim(line));
  return expander.workload();
}

}  // namespace upgate::workloads
