#include <fmt/core.h>

#include <algorithm>
#include <iostream>
#include <nlohmann/json.hpp>

#include "cli/commands/local.hpp"
#include "cli/output.hpp"
#include "core/report/json.hpp"
#include "dashboards/terminal/table.hpp"
#include "dashboards/wording/figures.hpp"
#include "installs/install.hpp"
#include "system/files.hpp"
#include "util/error.hpp"
#include "util/text.hpp"

namespace upgate::cli {
using installs::Area;
using installs::Cache;
using installs::Item;
namespace {

std::chrono::duration<double> idle_time(const Item& item) {
  return fs::file_time_type::clock::now() - item.last_used;
}

bool is_named(const Item& item, const std::string& name) {
  const auto manifest = installs::read_manifest(item.folder);
  return manifest && (item.name == name || manifest->spec == name);
}

}  // namespace

int list_installs(const std::optional<std::string>& json) {
  const Output output(json);
  const Cache cache(Cache::default_root());
  std::vector<dashboards::Row> rows{{"key", "spec", "size", "last used", "origin"}};
  auto listed = nlohmann::ordered_json::array();
  std::map<Area, std::uintmax_t> others;
  for (const auto& item : cache.items()) {
    const auto size = system::folder_size(item.folder);
    const auto manifest = installs::read_manifest(item.folder);
    if (!manifest) {
      others[item.area] += size;
      continue;
    }
    const bool complete = item.area != Area::builds;
    rows.push_back({item.name, manifest->spec, dashboards::size_text(size),
                    dashboards::span_text(idle_time(item)) + " ago",
                    (complete ? "" : "unfinished build of ") + manifest->origin});
    listed.push_back({{"key", item.name},
                      {"spec", manifest->spec},
                      {"complete", complete},
                      {"origin", manifest->origin},
                      {"options", manifest->options},
                      {"bytes", size},
                      {"folder", item.folder.string()}});
  }

  auto text = listed.empty() ? "No installs yet: 'upgate compare' makes them.\n"
                             : dashboards::table(rows, "llrrl");
  text += "\ncache: " + cache.root().string() + "\n";
  for (const auto& [area, size] : others)
    text += fmt::format("  {}: {}\n", name_of(area), dashboards::size_text(size));
  output.write(util::printable(text),
               core::json_text({{"cache", cache.root().string()}, {"installs", listed}}));
  return 0;
}

int prune_installs(const PruneArguments& arguments) {
  const Cache cache(Cache::default_root());
  auto items = cache.items();
  for (const auto& name : arguments.names) {
    if (std::ranges::none_of(items, [&](const Item& item) { return is_named(item, name); }))
      throw util::InputError(
          "the cache has no '{}'. Name a key or a spec that 'upgate installs' lists.", name);
  }
  std::erase_if(items, [&](const Item& item) {
    if (arguments.names.empty())
      return !arguments.all && idle_time(item) < std::chrono::days(arguments.unused_days);
    return std::ranges::none_of(arguments.names,
                                [&](const auto& name) { return is_named(item, name); });
  });

  std::uintmax_t freed = 0;
  std::size_t removed = 0;
  for (const auto& item : items) {
    const auto size = system::folder_size(item.folder);
    if (cache.remove(item)) {
      freed += size;
      ++removed;
    } else {
      std::cout << fmt::format("Kept {}/{}: it is in use.\n", name_of(item.area), item.name);
    }
  }
  std::cout << fmt::format("Removed {} and freed {}.\n", util::counted(removed, "item"),
                           dashboards::size_text(freed));
  if (items.empty() && !arguments.all) {
    std::cout << fmt::format(
        "Nothing has been unused for {} days. Name a key or a spec, or pass --all.\n",
        arguments.unused_days);
  }
  return 0;
}

}  // namespace upgate::cli
