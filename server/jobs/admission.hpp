#pragma once
#include "core/config/config.hpp"
#include "core/protocol/job.hpp"
#include "db/records.hpp"

// Checks a submission against the operator's configuration. Everything here throws FieldError, or
// HttpError for what the operator has not allowed.
namespace upgate::server {

// Whether a spec, an ACL or an option is on one of the operator's lists.
[[nodiscard]] bool is_allowed(const std::string& text, const Strings& allowed);

// Whether any of these targets is for AArch64. Throws InputError for an unknown name.
[[nodiscard]] bool has_aarch64(const Strings& targets, const core::Config& config);

// The submission in its full form: each spec with its source, each name as it is defined, and with
// the default targets if it had none.
[[nodiscard]] core::Submission admit(core::Submission submission, const core::Config& config,
                                     db::Database& database);

// Makes one job for each target of an admitted submission.
[[nodiscard]] std::vector<db::Job> jobs_for(const core::Submission& submission,
                                            const core::Config& config, db::Database& database);

}  // namespace upgate::server
