#pragma once

#include "api/Control.h"
#include "base/States.h"
#include "findings/Proof.h"
#include "policy/PolicyDiff.h"

namespace countersign {

// What Home shows, as far as the caller's roles may see it.

enum class MatterKind : std::uint8_t {
    // These need a decision.
    Uncertain,
    Waiting,
    ReturnedToCaller,
    Quarantined,
    AddressRequest,
    ExceptionRequest,
    ToolChange,
    // These have happened.
    Delivery,
    Returned,
    Rejected,
    Released,
    PolicyChange,
};
constexpr auto namesOf(MatterKind)
{
    return std::array{"uncertain",       "waiting",           "returned_to_you", "quarantined",
                      "address_request", "exception_request", "tool_change",     "delivery",
                      "returned",        "rejected",          "released",        "policy_change"};
}

/// One line of the overview. Its texts are untrusted.
struct Matter {
    MatterKind kind = MatterKind::Waiting;
    QString id; ///< Of the artifact, delivery, request or policy.
    QString name; ///< A file's name, a task's title, what is asked for, or a policy's name.
    Time time;

    // Each only where it applies.
    std::optional<QString> by;
    std::optional<QString> detail;
    std::optional<QString> destination;
    std::optional<DeliveryState> state;
    std::optional<qint64> files;
    std::optional<QStringList> codes; ///< Of the findings that block, or else of those that warn.
    std::optional<ProofCounts> proof;
    std::optional<qint64> version;
    std::optional<Direction> direction;
};
DESCRIBE(Matter, kind, id, name, time, by, detail, destination, state, files, codes, proof, version,
         direction)

/// What became of a file that was held.
enum class Fate : std::uint8_t { Released, Redacted, Returned, Rejected, Deleted, Waiting };
constexpr auto namesOf(Fate)
{
    return std::array{"released", "redacted", "returned", "rejected", "deleted", "waiting"};
}

struct HeldCause {
    QString code;
    qint64 files = 0;
    QMap<QString, qint64> fates; ///< By their names.
    /// For its reviewers: the latest that still waits, or else the latest.
    std::optional<ArtifactId> example;

    qint64 count(Fate fate) const { return fates.value(nameOf(fate)); }
};
DESCRIBE(HeldCause, code, files, fates, example)

struct DayOfWork {
    Time began;
    qint64 sent = 0;
    qint64 held = 0;
};
DESCRIBE(DayOfWork, began, sent, held)

constexpr qint64 kDaysInWeek = 7;

struct Overview {
    QStringList tenants;
    bool paused = false;
    std::vector<Ailment> problems;
    bool seesFiles = false; ///< Without a role that does, every count is 0.

    qint64 waiting = 0; ///< Entries of the caller's queue.
    bool moreWaiting = false; ///< Than were counted.
    std::optional<Time> oldestWaiting;
    qint64 quarantined = 0;
    qint64 uncertain = 0;
    qint64 sent = 0; ///< In the week.

    std::vector<Matter> decisions; ///< The first few of each kind.
    std::vector<Matter> lately; ///< Newest first.
    std::vector<DayOfWork> week;
    std::vector<HeldCause> causes; ///< In the week, the commonest first.

    bool hasSigned = false; ///< Whether anything is on its way, or has arrived.
    std::optional<Matter> lastArrival;
};
DESCRIBE(Overview, tenants, paused, problems, seesFiles, waiting, moreWaiting, oldestWaiting, quarantined,
         uncertain, sent, decisions, lately, week, causes, hasSigned, lastArrival)

struct GetOverview {
    static constexpr const char* kName = "overview";
    using Reply = Overview;

    std::optional<Time> weekBegan; ///< By the caller's calendar. With none, the week ends now.

    /// For the week that is under way on this machine, from Monday.
    static GetOverview forThisWeek();
};
DESCRIBE(GetOverview, weekBegan)

} // namespace countersign
