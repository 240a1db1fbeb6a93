// The flags of the commands that look after workloads, the cache and the machine.
#include "cli/flags/common.hpp"

namespace upgate::cli {

void add_workload(CLI::App& upgate, Chosen& chosen) {
  auto& workload = *upgate.add_subcommand("workload", "Look at, record or save a workload")
                        ->require_subcommand(1);
  auto [show, shown] = add_command<WorkloadArguments>(
      workload, "show", "List a workload's cases, and where its time goes", show_workload, chosen);
  show.add_option("NAME|FILE", shown.name,
                  "Such as bert:int8:8, model.onnx or verbose.log; - is the standard input")
      ->required();
  add_dims_and_config(show, shown.dims, shown.config);
  add_json(show, shown.json);

  auto [import, imported] = add_command<WorkloadArguments>(
      workload, "import", "Save a file's shapes and call counts, and nothing else", import_workload,
      chosen);
  import.add_option("FILE", imported.name, "A verbose log, benchdnn lines or an ONNX model")
      ->required();
  add_value(import, "-o,--output", "FILE", imported.output, "Default: the standard output");
  add_dims_and_config(import, imported.dims, imported.config);

  auto [record, recorded] = add_command<WorkloadArguments>(
      workload, "record", "Run a command, and save the shapes that oneDNN ran", record_workload,
      chosen);
  record.add_option("COMMAND", recorded.command, "After --, such as: -- python3 infer.py")
      ->required();
  add_value(record, "-o,--output", "FILE", recorded.output, "Default: workload.json");
  for (const auto& [saving, saved] : {std::pair{&import, &imported}, {&record, &recorded}})
    saving->add_flag("--private", saved->is_private, "Keep its shapes out of public reports");
}

void add_installs(CLI::App& upgate, Chosen& chosen) {
  auto [installs, json] = add_command<std::optional<std::string>>(
      upgate, "installs", "List or prune the cached installs", list_installs, chosen);
  add_json(*installs.require_subcommand(0, 1), json);
  installs.add_subcommand("list", "List them; the default")->fallthrough();

  auto [app, arguments] = add_command<PruneArguments>(
      installs, "prune", "Remove what has not been used lately", prune_installs, chosen);
  auto* names = app.add_option("NAME", arguments.names, "Remove only these keys or specs");
  auto* all =
      app.add_flag("--all", arguments.all, "Remove everything that is not in use")->excludes(names);
  add_value(app, "--unused-for", "DAYS", arguments.unused_days, "What counts as lately")
      ->capture_default_str()
      ->check(between(0, 36500))
      ->excludes(names)
      ->excludes(all);
}

void add_doctor(CLI::App& upgate, Chosen& chosen) {
  auto [app, json] = add_command<std::optional<std::string>>(
      upgate, "doctor", "Check that this machine has what upgate needs", doctor, chosen);
  add_json(app, json);
  app.footer("Exit codes: 0 comparisons can run, 1 they cannot.");
}

}  // namespace upgate::cli
