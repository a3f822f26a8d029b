#pragma once

#include <QJsonObject>
#include <QString>

#include <tl/expected.hpp>

#include <cstdint>
#include <type_traits>

namespace countersign {

/// Stored and sent by name, so a code's meaning never changes.
enum class ErrorCode : std::uint8_t {
    // The work failed.
    Internal,
    Storage,
    Unreachable,
    Untrusted,
    Cancelled,
    KeyUnavailable,
    CellUnavailable,
    CellFailed,
    DeliveryFailed,
    NetworkFailed,
    BrowserFailed,
    AuditBroken,
    LimitTime,
    LimitMemory,
    LimitProcesses,
    LimitDisk,
    LimitOutput,
    // Bad usage or unreadable input.
    Usage,
    NotInitialised,
    PolicyInvalid,
    InputInvalid,
    // Refused.
    LoginFailed,
    RoleMissing,
    NotFound,
    Conflict,
    LimitBusy,
    LimitQuota,
    TaskNotPermitted,
    TaskExpired,
    TaskPaused,
    NetworkRefused,
    DownloadWithheld,
    ArtifactQuarantined,
    ArtifactState,
    ApprovalSignature,
    ApprovalExpired,
    ApprovalSpent,
    ApprovalRevoked,
    ApprovalPayload,
    ApprovalDestination,
    ApprovalPolicyChanged,
    ApprovalOwnRequest,
    ApprovalPresence,
    DeliveryUncertain,
};

enum class ExitStatus : std::uint8_t { Done = 0, Failed = 1, BadUsage = 2, Refused = 3 };

QString nameOf(ErrorCode code);
ExitStatus exitStatusOf(ErrorCode code);

struct Error {
    ErrorCode code = ErrorCode::Internal;
    QString message; ///< May quote untrusted names: show it as plain text.

    QJsonObject toJson() const;
    static Error fromJson(const QJsonObject& json);
};

template <class T = void>
using Result = tl::expected<T, Error>;
using Failure = tl::unexpected<Error>;

[[nodiscard]] Failure fail(ErrorCode code, QString message);

/// A failure that ends with the system's words for `errno`.
[[nodiscard]] Failure failWithErrno(ErrorCode code, const QString& action);

/// Whether it failed, and why, without its value.
template <class T>
Result<> outcomeOf(const Result<T>& result)
{
    return result.map([](const T&) {});
}

namespace detail {
template <class T>
T unwrap([[maybe_unused]] Result<T>& result)
{
    if constexpr (!std::is_void_v<T>)
        return std::move(*result);
}
} // namespace detail

} // namespace countersign

/// Yields the value of a Result, or returns its error from the enclosing function.
#define TRY(...) COUNTERSIGN_TRY(COUNTERSIGN_JOIN(tried, __COUNTER__), __VA_ARGS__)
#define COUNTERSIGN_JOIN(a, b) COUNTERSIGN_PASTE(a, b)
#define COUNTERSIGN_PASTE(a, b) a##b
// NOLINTBEGIN(bugprone-macro-parentheses): `name` is being declared.
#define COUNTERSIGN_TRY(name, ...)                                                                           \
    __extension__({                                                                                          \
        auto name = (__VA_ARGS__);                                                                           \
        if (!name)                                                                                           \
            return ::countersign::Failure(std::move(name.error()));                                          \
        ::countersign::detail::unwrap(name);                                                                 \
    })
// NOLINTEND(bugprone-macro-parentheses)
