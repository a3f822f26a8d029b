#include "base/Result.h"

#include <algorithm>
#include <array>
#include <cerrno>

namespace countersign {
namespace {

struct CodeEntry {
    ErrorCode code;
    const char* name;
    ExitStatus status;
};

constexpr auto kCodes = std::to_array<CodeEntry>({
    {ErrorCode::Internal, "internal", ExitStatus::Failed},
    {ErrorCode::Storage, "storage.failed", ExitStatus::Failed},
    {ErrorCode::Unreachable, "executor.unreachable", ExitStatus::Failed},
    {ErrorCode::Untrusted, "executor.untrusted", ExitStatus::Failed},
    {ErrorCode::Cancelled, "cancelled", ExitStatus::Failed},
    {ErrorCode::KeyUnavailable, "key.unavailable", ExitStatus::Failed},
    {ErrorCode::CellUnavailable, "cell.unavailable", ExitStatus::Failed},
    {ErrorCode::CellFailed, "cell.failed", ExitStatus::Failed},
    {ErrorCode::DeliveryFailed, "delivery.failed", ExitStatus::Failed},
    {ErrorCode::NetworkFailed, "network.failed", ExitStatus::Failed},
    {ErrorCode::BrowserFailed, "browser.failed", ExitStatus::Failed},
    {ErrorCode::AuditBroken, "audit.broken", ExitStatus::Failed},
    {ErrorCode::LimitTime, "limit.time", ExitStatus::Failed},
    {ErrorCode::LimitMemory, "limit.memory", ExitStatus::Failed},
    {ErrorCode::LimitProcesses, "limit.processes", ExitStatus::Failed},
    {ErrorCode::LimitDisk, "limit.disk", ExitStatus::Failed},
    {ErrorCode::LimitOutput, "limit.output", ExitStatus::Failed},
    {ErrorCode::Usage, "usage", ExitStatus::BadUsage},
    {ErrorCode::NotInitialised, "not_initialised", ExitStatus::BadUsage},
    {ErrorCode::PolicyInvalid, "policy.invalid", ExitStatus::BadUsage},
    {ErrorCode::InputInvalid, "input.invalid", ExitStatus::BadUsage},
    {ErrorCode::LoginFailed, "login.failed", ExitStatus::Refused},
    {ErrorCode::RoleMissing, "role.missing", ExitStatus::Refused},
    {ErrorCode::NotFound, "not_found", ExitStatus::Refused},
    {ErrorCode::Conflict, "conflict", ExitStatus::Refused},
    {ErrorCode::LimitBusy, "limit.busy", ExitStatus::Refused},
    {ErrorCode::LimitQuota, "limit.quota", ExitStatus::Refused},
    {ErrorCode::TaskNotPermitted, "task.not_permitted", ExitStatus::Refused},
    {ErrorCode::TaskExpired, "task.expired", ExitStatus::Refused},
    {ErrorCode::TaskPaused, "task.paused", ExitStatus::Refused},
    {ErrorCode::NetworkRefused, "network.refused", ExitStatus::Refused},
    {ErrorCode::DownloadWithheld, "download.withheld", ExitStatus::Refused},
    {ErrorCode::ArtifactQuarantined, "artifact.quarantined", ExitStatus::Refused},
    {ErrorCode::ArtifactState, "artifact.state", ExitStatus::Refused},
    {ErrorCode::ApprovalSignature, "approval.signature", ExitStatus::Refused},
    {ErrorCode::ApprovalExpired, "approval.expired", ExitStatus::Refused},
    {ErrorCode::ApprovalSpent, "approval.spent", ExitStatus::Refused},
    {ErrorCode::ApprovalRevoked, "approval.revoked", ExitStatus::Refused},
    {ErrorCode::ApprovalPayload, "approval.payload", ExitStatus::Refused},
    {ErrorCode::ApprovalDestination, "approval.destination", ExitStatus::Refused},
    {ErrorCode::ApprovalPolicyChanged, "approval.policy_changed", ExitStatus::Refused},
    {ErrorCode::ApprovalOwnRequest, "approval.own_request", ExitStatus::Refused},
    {ErrorCode::ApprovalPresence, "approval.presence", ExitStatus::Refused},
    {ErrorCode::DeliveryUncertain, "delivery.uncertain", ExitStatus::Refused},
});
static_assert(std::ranges::is_sorted(kCodes, {}, &CodeEntry::code)
                  && kCodes.size() == static_cast<size_t>(ErrorCode::DeliveryUncertain) + 1,
              "kCodes is indexed by ErrorCode");

} // namespace

QString nameOf(ErrorCode code)
{
    return kCodes.at(static_cast<size_t>(code)).name;
}

ExitStatus exitStatusOf(ErrorCode code)
{
    return kCodes.at(static_cast<size_t>(code)).status;
}

QJsonObject Error::toJson() const
{
    return {{"code", nameOf(code)}, {"message", message}};
}

Error Error::fromJson(const QJsonObject& json)
{
    const QString name = json["code"].toString();
    const auto* entry = std::ranges::find_if(kCodes, [&](const CodeEntry& e) { return name == e.name; });
    return {entry == kCodes.end() ? ErrorCode::Internal : entry->code, json["message"].toString()};
}

Failure fail(ErrorCode code, QString message)
{
    return Failure(Error{code, std::move(message)});
}

Failure failWithErrno(ErrorCode code, const QString& action)
{
    const QString cause = qt_error_string(errno);
    return fail(code, QString("%1: %2.").arg(action, cause));
}

} // namespace countersign
