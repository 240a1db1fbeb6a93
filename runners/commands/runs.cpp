#include "runners/commands/runs.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "installs/build_step.hpp"
#include "runners/commands/trace.hpp"
#include "runners/compare/isolate.hpp"
#include "system/environment.hpp"
#include "system/run.hpp"
#include "util/error.hpp"
#include "util/text.hpp"

namespace upgate::runners {
namespace {

constexpr std::size_t last_lines = 6;

std::string end_of(const fs::path& log) {
  constexpr std::uintmax_t most = 1 << 20;
  const auto size = fs::file_size(log);
  return util::trim(system::read_file(log, size - std::min(size, most)));
}

core::Side side_of(const std::optional<system::Exit>& exit, util::Seconds timeout) {
  if (!exit)
    return side_with({Status::timeout,
                      fmt::format("no end after {:g} s", timeout.count()),
                      {SymptomKind::hang}});
  if (exit->ok()) return {.status = Status::ok};
  const auto cause = exit->unwrapped();
  return side_with({cause.signal != 0 ? Status::crashed : Status::wrong,
                    cause.text(),
                    {.kind = SymptomKind::death, .exit = cause.text()}});
}

// The command's processes, and its linker, find the host's loader and libraries by absolute paths.
// So the newer files are mounted over those paths, in a view that only these processes have.
Strings with_runtime(const Runtime& runtime) {
  if (runtime.replaced.empty()) return {};
  Strings arguments{system::find_debian_tool("bwrap", "bubblewrap"), "--die-with-parent",
                    "--dev-bind", "/", "/"};
  for (const auto& [hosts, newer] : runtime.replaced)
    util::append(arguments, {"--ro-bind", newer, hosts});
  return arguments;
}

std::map<std::string, std::string> places_of(const CommandSetting& setting) {
  if (const auto& root = setting.environment; !root.empty())
    return {{"side", name_of(setting.side)}, {"prefix", root}, {"lib", root / "lib"}};
  return {{"side", name_of(setting.side)},
          {"prefix", setting.tree.include.parent_path()},
          {"include", setting.tree.include},
          {"lib", setting.libraries},
          {"library", setting.tree.library}};
}

// The variable by which programs know a virtual or conda environment; null for a build folder.
const char* activation_of(const fs::path& root) {
  if (fs::exists(root / "pyvenv.cfg")) return "VIRTUAL_ENV";
  return fs::exists(root / "conda-meta") ? "CONDA_PREFIX" : nullptr;
}

}  // namespace

CommandRuns::CommandRuns(const core::Workload& workload, CommandSetting setting)
    : name_(workload.name),
      command_(workload.facts.command.value_or(core::Command{})),
      setting_(std::move(setting)),
      scratch_(own_path("work")),
      places_(places_of(setting_)) {
  places_["work"] = scratch_.path() / "work";
  fs::create_directory(places_["work"]);
  for (const auto* place : {"lib", "prefix"}) {
    if (places_[place].find_first_of(":;") == std::string::npos) continue;
    throw util::InputError(
        "the workload {} cannot be given '{}', since ':' and ';' split a search path. Move it; "
        "UPGATE_CACHE moves the cache.",
        name_, places_[place]);
  }
  if (!command_.directory.empty() && !fs::is_directory(command_.directory))
    throw util::InputError("the workload {} is to run in '{}', which is no folder.", name_,
                           command_.directory);
  auto trial = with_runtime(setting_.runtime);
  if (trial.empty() || setting_.sandbox) return;
  trial.emplace_back("true");
  if (const auto output = system::run({trial}); !output.exit.ok())
    throw util::Error(
        "the workload {} needs newer C or C++ libraries than this machine's, and cannot be given "
        "them: {}Allow unprivileged user namespaces, or use versions that are built here, such as "
        "git: specs.",
        name_, output.err);
}

fs::path CommandRuns::own_path(const char* ending) const {
  return setting_.traces / fmt::format("{}-{}-{}", name_, name_of(setting_.side), ending);
}

fs::path CommandRuns::log(Log kind) const {
  constexpr std::array endings{"build.log", "trace.log", "run.log", "failure.log", "probe.log"};
  return own_path(endings.at(static_cast<std::size_t>(kind)));
}

std::vector<fs::path> CommandRuns::loader_logs() const {
  auto logs = system::list_folder(scratch_.path() / "loader");
  std::erase_if(logs, [](auto& log) { return !fs::is_regular_file(fs::symlink_status(log)); });
  return logs;
}

fs::path CommandRuns::path_of(const std::string& typed) const {
  return fs::absolute(fs::path(command_.directory) / filled(typed));
}

bool CommandRuns::may_read(const fs::path& file) const {
  return fs::is_regular_file(file) &&
         (!setting_.sandbox ||
          *fs::canonical(file).lexically_relative(fs::canonical(places_.at("work"))).begin() !=
              "..");
}

std::string CommandRuns::filled(const std::string& text) const {
  std::string result;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto length = text[at] == '{' ? text.find('}', at) - at : 0;
    const auto found = length > 0 && length < text.size() - at
                           ? places_.find(text.substr(at + 1, length - 1))
                           : places_.end();
    // ${work} is a shell's own variable.
    const bool is_ours = found != places_.end() && !result.ends_with('$');
    result += is_ours ? found->second : text.substr(at, 1);
    at += is_ours ? length : 0;
  }
  return result;
}

// What goes in front of each search path.
std::vector<std::pair<const char*, std::string>> CommandRuns::search_paths() const {
  const auto &prefix = places_.at("prefix"), &lib = places_.at("lib");
  if (setting_.environment.empty())
    return {{"LD_LIBRARY_PATH", lib},
            {"LIBRARY_PATH", lib},
            {"CPATH", places_.at("include")},
            {"CMAKE_PREFIX_PATH", prefix}};
  // An environment's programs find their own libraries, which would break the system's programs.
  if (activation_of(prefix) != nullptr) return {{"PATH", prefix + "/bin"}};
  return {{"PATH", fmt::format("{0}/bin:{0}", prefix)},
          {"LD_LIBRARY_PATH", fmt::format("{0}/lib:{0}/lib64:{0}", prefix)},
          {"CMAKE_PREFIX_PATH", prefix}};
}

CommandRuns::Variables CommandRuns::environment() const {
  Variables variables{{"OMP_NUM_THREADS", std::to_string(setting_.threads)}};
  const auto& root = setting_.environment;
  if (const auto* name = root.empty() ? "DNNLROOT" : activation_of(root))
    variables[name] = places_.at("prefix");
  if (setting_.sandbox) variables["PATH"] = system::Sandbox::search_path;
  for (const auto* name : verbose_variables) variables[name] = "0";
  for (const auto& [name, value] : places_) variables["UPGATE_" + util::upper(name)] = value;
  if (!setting_.isa.empty())
    variables["DNNL_MAX_CPU_ISA"] = variables["ONEDNN_MAX_CPU_ISA"] = util::upper(setting_.isa);
  for (const auto& [name, value] : command_.environment) variables[name] = filled(value);
  for (const auto& [name, place] : search_paths()) {
    auto inherited = setting_.sandbox ? std::nullopt : system::variable(name);
    if (variables.contains(name)) inherited = variables[name];
    variables[name] = place + (inherited ? ":" + *inherited : "");
  }
  return variables;
}

std::string CommandRuns::find_program(const std::string& name, const std::string& remedy) const {
  if (const auto& root = setting_.environment; !root.empty()) {
    for (const auto& file : {root / "bin" / name, root / name}) {
      if (fs::is_regular_file(file)) return file;
    }
  }
  return system::find_tool(name, remedy);
}

system::Invocation CommandRuns::command_of(core::Command::Arguments arguments,
                                           Variables variables) const {
  variables.merge(environment());
  const auto typed = arguments[0];
  for (auto& argument : arguments) argument = filled(argument);
  const auto remedy = fmt::format("The workload {} runs it.", name_);
  arguments[0] = util::contains(arguments[0], "/") ? path_of(typed).string()
                                                   : find_program(arguments[0], remedy);
  if (access(arguments[0].c_str(), X_OK) != 0 || fs::is_directory(arguments[0]))
    throw util::InputError("'{}' is no program. {} Check its path, and that it is executable.",
                           arguments[0], remedy);

  if (auto sandbox = setting_.sandbox) {
    sandbox->environment = variables;
    return confined(*sandbox, arguments);
  }
  system::Invocation command{.arguments = with_runtime(setting_.runtime),
                             .directory = command_.directory};
  if (command.arguments.empty()) {
    command.environment = variables;
  } else {
    // bubblewrap itself must use the host's libraries, so only the command gets the variables.
    for (const auto& [name, value] : variables)
      util::append(command.arguments, {"--setenv", name, value});
    command.arguments.emplace_back("--");
  }
  util::append(command.arguments, arguments);
  return command;
}

system::Invocation CommandRuns::confined(system::Sandbox sandbox,
                                         const core::Command::Arguments& arguments) const {
  const auto whole = [](const fs::path& path) {
    return fs::absolute(path / ".").lexically_normal().parent_path();
  };
  sandbox.directory = whole(command_.directory);
  for (const auto& folder : {sandbox.directory, setting_.libraries}) {
    if (!folder.empty()) sandbox.readable[folder] = folder;
  }
  for (const auto& typed : command_.reads) sandbox.readable[whole(typed)] = whole(typed);
  for (const auto& [hosts, newer] : setting_.runtime.replaced) sandbox.readable[hosts] = newer;
  // Only these two are writable, because upgate reads and removes the folder around them.
  for (const auto* name : {"work", "loader"}) {
    fs::create_directories(scratch_.path() / name);
    sandbox.writable[scratch_.path() / name] = scratch_.path() / name;
  }
  for (const auto& [inside, outside] : sandbox.readable) {
    if (!fs::exists(outside))
      throw util::InputError("the workload {} reads '{}', which does not exist.", name_, inside);
  }
  if (!sandbox.shows(arguments[0]))
    throw util::InputError(
        "the sandbox does not show '{}'. Add its folder to 'reads' of the workload {}.",
        arguments[0], name_);
  return sandbox.command(arguments);
}

CommandRuns::Run CommandRuns::execute(system::Invocation command, Log purpose,
                                      Clock::time_point deadline) const {
  const auto file = log(purpose);
  if (purpose != Log::build) {
    system::write_file(file, "");
    system::Invocation pinned;
    pin_threads(pinned, setting_.threads);
    command.cpus = pinned.cpus;
  }
  const auto output = system::Descriptor::append_to(file);
  const auto start = Clock::now();
  const auto exit =
      system::Child(command, output, output)
          .wait(std::min(deadline,
                         start + std::chrono::duration_cast<Clock::duration>(command_.timeout)));
  Run run{side_of(exit, command_.timeout), Clock::now() - start};
  if (!exit && Clock::now() >= deadline) throw DeadlinePassed{};
  run.side.launches = 1;
  if (!is_broken(run.side.status)) return run;

  system::throw_if_disk_full(setting_.traces);
  run.side.failures = 1;
  auto& symptom = run.side.symptom;
  symptom.phase = purpose == Log::build ? Phase::build : Phase::run;
  const auto lines = util::split(end_of(file), '\n');
  for (auto place = lines.size() - std::min(lines.size(), last_lines); place < lines.size();
       ++place)
    symptom.trace.push_back(lines[place].substr(0, 1000));
  if (purpose == Log::trace) symptom.unfinished = unfinished_primitive(file);
  // A traced run's log says more, so a plain run never overwrites a failure's log.
  if (purpose != Log::probe && (purpose != Log::run || !fs::exists(log(Log::failure))))
    fs::copy_file(file, log(Log::failure), fs::copy_options::overwrite_existing);
  return run;
}

core::Side CommandRuns::build() const {
  for (const auto& step : command_.build) {
    auto side = execute(command_of(step, {}), Log::build).side;
    if (!is_broken(side.status)) continue;
    side.detail += ": " + installs::first_error(end_of(log(Log::build)));
    return side;
  }
  return {.status = Status::ok};
}

system::Invocation CommandRuns::traced(const core::Command::Arguments& arguments) const {
  system::reset_folder(scratch_.path() / "loader");
  Variables variables{{"LD_DEBUG", "libs"},
                      {"LD_DEBUG_OUTPUT", scratch_.path() / "loader/process"},
                      {"DNNL_VERBOSE_TIMESTAMP", "1"},
                      {"ONEDNN_VERBOSE_TIMESTAMP", "1"}};
  for (const auto* name : verbose_variables) variables[name] = "2";
  return command_of(arguments, variables);
}

CommandRuns::Run CommandRuns::trace() const { return execute(traced(command_.run), Log::trace); }

void CommandRuns::probe(const core::Command::Arguments& arguments) const {
  (void)execute(traced(arguments), Log::probe);
}

CommandRuns::Run CommandRuns::run(Clock::time_point deadline) const {
  return execute(command_of(command_.run, {}), Log::run, deadline);
}

}  // namespace upgate::runners
