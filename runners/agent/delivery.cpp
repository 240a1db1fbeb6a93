#include "runners/agent/delivery.hpp"

#include <fmt/core.h>

#include "system/files.hpp"
#include "system/log.hpp"
#include "util/error.hpp"
#include "util/gzip.hpp"

namespace upgate::runners {
namespace {

// Compresses a file. A long log is cut to its end, which is the most useful part. 15 MiB stays
// below the server's limit even if it does not compress at all.
std::string packed(const fs::path& file) {
  constexpr std::uintmax_t longest_log = 15U << 20U;
  const auto size = fs::file_size(file);
  if (file.extension() != ".log" || size <= longest_log) return util::gzip(system::read_file(file));
  return util::gzip(fmt::format("[the first {} bytes are left out]\n", size - longest_log) +
                    system::read_file(file, size - longest_log));
}

void send_all(const JobFolder& folder, const core::Assignment& assignment, Client& client) {
  const auto send = [&](const char* method, const std::string& action, std::string_view body) {
    client.call_with_retries(
        job_request(assignment, method, action, body), [&](const std::string& failure) {
          system::log(system::Level::warning, "keeping the result until the server has it",
                      {{"job", assignment.job}, {"error", failure}});
        });
  };
  const auto put = [&](const fs::path& file) {
    send("PUT", "files/" + file.filename().string(), packed(file));
  };
  if (fs::exists(folder.release())) {
    if (const auto log = folder.files() / "job.log"; fs::exists(log)) put(log);
    return send("POST", "release", system::read_file(folder.release()));
  }
  // The private report goes first, since it makes the server treat the job's logs as private.
  const auto private_report = folder.files() / core::job_files::private_report;
  if (fs::exists(private_report)) put(private_report);
  for (const auto& file : system::list_folder(folder.files())) {
    if (file != private_report) put(file);
  }
  send("POST", "finish", "");
}

}  // namespace

system::HttpRequest job_request(const core::Assignment& assignment, const char* method,
                                const std::string& action, std::string_view body) {
  return {method,
          fmt::format("/jobs/{}/{}", assignment.job, action),
          {{"Upgate-Lease", assignment.lease}},
          body};
}

void deliver(const JobFolder& folder, Client& client) {
  core::Assignment assignment;
  try {
    assignment = core::parse_assignment(system::read_file(folder.assignment()));
    send_all(folder, assignment, client);
    system::log(system::Level::info, "job delivered", {{"job", assignment.job}});
  } catch (const util::InputError& error) {
    // The assignment is damaged, as after a power failure. The job's lease will run out.
    system::log(system::Level::error, "job lost", {{"error", error.what()}});
  } catch (const Rejection& rejection) {
    if (rejection.status == 401 || rejection.status == 403 || rejection.status == 404) throw;
    if (rejection.status != 409 && fs::exists(folder.done())) {
      folder.give_up({core::Cause::infrastructure, rejection.what()});
      return deliver(folder, client);
    }
    system::log(system::Level::warning, "job no longer wanted",
                {{"job", assignment.job}, {"error", rejection.what()}});
  }
  // The markers go first, so that a kill halfway cannot leave a partial folder that looks ended.
  fs::remove(folder.done());
  fs::remove(folder.release());
  fs::remove_all(folder.path);
}

}  // namespace upgate::runners
