#include "cases/ranges/gaps.hpp"

#include "cases/shapes.hpp"
#include "util/text.hpp"

namespace upgate::cases {
namespace {

std::string gapped_strides(const Tensor& tensor, const std::string& gap) {
  const auto level = std::min<std::size_t>(std::stoul(gap), tensor.dims.size() - 1);
  const auto amount = std::stoll(gap.substr(2));
  Dims strides(tensor.dims.size());
  std::int64_t stride = 1;
  for (std::size_t i = 0; i < strides.size(); ++i) {
    if (i == level) stride = gap[1] == '+' ? stride + amount : stride * amount;
    const auto axis = tensor.tag.at(strides.size() - 1 - i) - 'a';
    strides.at(axis) = stride;
    stride *= tensor.dims[axis];
  }
  return dims_text({strides});
}

}  // namespace

// benchdnn takes a tensor's strides or its tag, and not both.
Case parse_with_gaps(const std::string& line) {
  auto words = util::words(line);
  const auto option =
      std::ranges::find_if(words, [](auto& word) { return word.starts_with("--gaps="); });
  if (option == words.end()) return parse_case(line);
  auto parts = util::split(option->substr(option->find('=') + 1), ':');
  words.erase(option);
  const auto dense = parse_case(util::join(words, " ")).problem;
  std::vector<std::pair<const char*, Tensor>> tensors{{"--stag=", dense.sources[0]},
                                                      {"--dtag=", dense.destination}};
  if (dense.weights.present()) tensors.insert(tensors.begin() + 1, {"--wtag=", dense.weights});
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (parts[i].empty()) continue;
    parts[i] = gapped_strides(tensors.at(i).second, parts[i]);
    std::erase_if(words, [&](auto& word) { return word.starts_with(tensors[i].first); });
  }
  if (!util::join(parts, "").empty()) words.push_back("--strides=" + util::join(parts, ":"));
  return parse_case(util::join(words, " "));
}

}  // namespace upgate::cases
