#pragma once
#include <algorithm>
#include <functional>
#include <vector>

// Short forms of loops over ranges. A `key` is a function or a pointer to a member.
namespace upgate::util {

[[nodiscard]] auto map(auto&& range, auto function) {
  std::vector<std::decay_t<decltype(std::invoke(function, *std::begin(range)))>> results;
  results.reserve(std::size(range));
  for (auto&& each : range) results.push_back(std::invoke(function, each));
  return results;
}

template <class List>
[[nodiscard]] List filter(List list, auto is_kept) {
  std::erase_if(list, std::not_fn(is_kept));
  return list;
}

// Null if no element matches.
[[nodiscard]] auto* find_if(auto& range, auto matches) {
  const auto found = std::ranges::find_if(range, matches);
  return found == std::end(range) ? nullptr : &*found;
}
[[nodiscard]] auto* find(auto& range, const auto& value, auto key) {
  return util::find_if(range, [&](auto& each) { return std::invoke(key, each) == value; });
}

[[nodiscard]] bool has(const auto& range, const auto& value, auto... key) {
  return std::ranges::find(range, value, key...) != std::end(range);
}

template <class Map>
[[nodiscard]] auto value_or(const Map& map, const auto& name,
                            const typename Map::mapped_type& usual = {}) {
  const auto found = map.find(name);
  return found == map.end() ? usual : found->second;
}

template <class List, class More = List>
void append(List& list, const More& more) {
  list.insert(list.end(), std::begin(more), std::end(more));
}

template <class Value>
void add_once(std::vector<Value>& list, const std::type_identity_t<Value>& value) {
  if (!has(list, value)) list.push_back(value);
}

}  // namespace upgate::util
