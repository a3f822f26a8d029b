#pragma once

#include "base/Enum.h"

#include <array>
#include <cstdint>

namespace countersign {

enum class Role : std::uint8_t { Analyst, Security, Admin, Support, Operator, Agent };
constexpr auto namesOf(Role)
{
    return std::array{"analyst", "security", "admin", "support", "operator", "agent"};
}

/// How far a change reaches. Each takes in those before it.
enum class ChangeKind : std::uint8_t {
    Progress, ///< Of a check. No record has changed.
    Work, ///< Tasks, their steps and artifacts, and the log.
    Deliveries,
    Rules, ///< Policies, people, pauses and all else.
};
constexpr auto namesOf(ChangeKind)
{
    return std::array{"progress", "work", "deliveries", "rules"};
}

/// What a cell is made of, from weaker to stronger. QEMU promises no isolation under emulation.
enum class Isolation : std::uint8_t { MicrovmEmulated, Namespaces, Gvisor, Microvm };
constexpr auto namesOf(Isolation)
{
    return std::array{"microvm-emulated", "namespaces", "gvisor", "microvm"};
}

/// What a column of an input holds, as a table library would read it.
enum class ColumnKind : std::uint8_t { Text, Number, Date };
constexpr auto namesOf(ColumnKind)
{
    return std::array{"text", "number", "date"};
}

enum class TaskState : std::uint8_t { Running, Succeeded, Failed };
constexpr auto namesOf(TaskState)
{
    return std::array{"running", "succeeded", "failed"};
}

enum class StepKind : std::uint8_t {
    Call, ///< To the browser, or for a workbook's values.
    Request,
    Download,
    Background, ///< A request that Chromium made for itself. It is always refused.
    Retry, ///< The steps after this one belong to a new attempt.
    Job, ///< Code that a session ran, or a figure that it drew. `sent` is the code, and `detail` what it
         ///< printed.
    File, ///< A session's requester wrote, read, listed, removed or submitted something.
};

constexpr auto namesOf(StepKind)
{
    return std::array{"call", "request", "download", "background", "retry", "job", "file"};
}

enum class StepState : std::uint8_t { Done, Failed, Refused, Withheld };

constexpr auto namesOf(StepState)
{
    return std::array{"done", "failed", "refused", "withheld"};
}

enum class ArtifactState : std::uint8_t {
    Checking,
    Candidate,
    Quarantined,
    Approved,
    Returned,
    Rejected,
    Superseded,
    Deleted
};
constexpr auto namesOf(ArtifactState)
{
    return std::array{"checking", "candidate", "quarantined", "approved",
                      "returned", "rejected",  "superseded",  "deleted"};
}

enum class DeliveryState : std::uint8_t {
    Waiting,
    Sending,
    Accepted,
    Verified,
    Uncertain,
    Failed,
    Cancelled
};
constexpr auto namesOf(DeliveryState)
{
    return std::array{"waiting", "sending", "accepted", "verified", "uncertain", "failed", "cancelled"};
}

} // namespace countersign
