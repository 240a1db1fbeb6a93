// The man page, written from the flags themselves so that the two cannot differ.
#include "cli/flags/common.hpp"
#include "system/files.hpp"

namespace upgate::cli {
namespace {

constexpr auto page = R"(.TH UPGATE 1 "" "upgate {version}" "User Commands"
.nh
.ad l
.SH NAME
upgate \- tell what a oneDNN upgrade does
.SH SYNOPSIS
.B upgate
.I COMMAND
[\fIOPTION\fR]... [\fIARGUMENT\fR]...
.SH DESCRIPTION
upgate installs two versions of oneDNN, runs the same cases on each, and reports what got faster,
slower, wrong or crashed, in which kernel, and how to reproduce it.
Every command takes \fB\-\-help\fR, and \fBupgate \-\-version\fR prints the version.
.SH EXAMPLES
.nf
upgate doctor
upgate compare debian:bookworm debian:trixie
upgate compare debian:bookworm debian:trixie \-\-workload verbose.log
upgate serve
.fi
.SH COMMANDS
{commands}.SH EXIT STATUS
Unless a command says otherwise: 0 pass, 1 fail, 2 bad usage or input or a fault of the machine,
3 undecided.
.SH ENVIRONMENT
.TP
.B UPGATE_CACHE
The cache; else $XDG_CACHE_HOME/upgate, else \(ti/.cache/upgate.
.TP
.B UPGATE_TOKEN
The token of \fBsubmit\fR and \fBrunner\fR.
.TP
.B UPGATE_DEBIAN_MIRROR
The URL of a Debian mirror, in place of this system's.
.TP
.B UPGATE_LOCK
The lock that keeps builds out of a timing; else /tmp/upgate.lock.
.SH FILES
.TP
.I upgate.toml
The configuration, if the current folder has one.
.SH SEE ALSO
The manual starts at \fIshare/doc/upgate/README.md\fR under upgate's prefix, such as /usr.
)";

// "\&" keeps a line that starts with a full stop or a quote from being read as a request.
std::string roff(const std::string& text) {
  return "\\&" +
         util::replace_all(
             text, {{"\\", "\\e"}, {"-", "\\-"}, {"'", "\\(aq"}, {"~", "\\(ti"}, {"\n", "\n\\&"}});
}

std::string section_of(const CLI::App& command, const std::string& path) {
  std::string usage = path;
  std::string entries;
  for (const auto* option : command.get_options()) {
    if (option == command.get_help_ptr()) continue;
    const auto name = util::replace_all(option->get_name(false, true), ",", ", ");
    const bool is_positional = option->get_positional();
    const auto operand = option->get_name(true) + (option->get_expected_max() > 1 ? "..." : "");
    if (is_positional) usage += option->get_required() ? " " + operand : " [" + operand + "]";
    const bool has_value = !is_positional && option->get_expected_max() > 0;
    const auto& usual = option->get_default_str();
    entries +=
        fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", roff(is_positional ? operand : name),
                    roff(has_value ? option->get_type_name() : ""),
                    roff(option->get_description() + (usual.empty() ? "" : ". Default: " + usual)));
  }
  auto text =
      fmt::format(".SS \"{}\"\n{}.\n{}", roff(usage), roff(command.get_description()), entries);
  if (!command.get_footer().empty()) text += ".PP\n" + roff(command.get_footer()) + "\n";
  for (const auto* inner : commands_of(command))
    text += section_of(*inner, path + " " + inner->get_name());
  return text;
}

}  // namespace

void add_man(CLI::App& upgate, Chosen& chosen) {
  const auto write = [&upgate](const std::string& file) {
    std::string commands;
    for (const auto* command : commands_of(upgate))
      commands += section_of(*command, "upgate " + command->get_name());
    system::write_file(file, fmt::format(page, fmt::arg("version", UPGATE_VERSION),
                                         fmt::arg("commands", commands)));
    return 0;
  };
  auto [app, file] = add_command<std::string>(upgate, "man", "Write the man page", write, chosen);
  app.group("")->add_option("FILE", file)->required();
}

}  // namespace upgate::cli
