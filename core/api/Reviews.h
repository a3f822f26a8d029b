#pragma once

#include "api/Artifacts.h"
#include "findings/CleanCopy.h"

namespace countersign {

/// One place that an artifact may be sent.
struct Offer {
    QString effect;
    QString destination; ///< In full, as it will be signed.
    qint64 approvals = 1;
    Duration maxValidity{};
    Duration hold{};
    bool isForDatabase = false;
    std::optional<Error> refusal; ///< Why this person cannot approve it now.
    bool needsPresence = false;
};
DESCRIBE(Offer, effect, destination, approvals, maxValidity, hold, isForDatabase, refusal, needsPresence)

/// A change set that can be proposed from a report.
struct ChangeSetChoice {
    QString name;
    QString table;
    QStringList columns;
    qint64 sheet = -1; ///< The report's table that has those columns, if any.
};
DESCRIBE(ChangeSetChoice, name, table, columns, sheet)

/// A file that an artifact can be compared with.
struct EarlierFile {
    ArtifactId id;
    QString name;
    Time created;
    Digest sha256;
    QStringList tables;
    std::vector<DecisionView> decisions;

    bool operator==(const EarlierFile&) const = default;
};
DESCRIBE(EarlierFile, id, name, created, sha256, tables, decisions)

struct ReviewView {
    ArtifactView artifact;
    Digest policy;
    QString epoch;
    std::vector<Offer> offers;
    std::vector<ChangeSetChoice> changeSets;
    std::vector<DecisionView> decisionsOnSameBytes;
    std::vector<EarlierFile> earlierVersions; ///< The one that it supersedes, and the last that was approved.
    // Why this person cannot do each of these now.
    std::optional<Error> releaseRefusal;
    std::optional<Error> copyRefusal;
    std::optional<Error> proposalRefusal;
    std::optional<Error> returnRefusal;
};
DESCRIBE(ReviewView, artifact, policy, epoch, offers, changeSets, decisionsOnSameBytes, earlierVersions,
         releaseRefusal, copyRefusal, proposalRefusal, returnRefusal)

struct GetReview {
    static constexpr const char* kName = "artifact.review";
    using Reply = ReviewView;
    ArtifactId id;
    bool offers = true; ///< Without them, it waits for no destination.
    bool background = false; ///< It gives way to what people are waiting for.
};
DESCRIBE(GetReview, id, offers, background)

struct QueuePage : ListPage<ArtifactView> {
    // Of the whole quarantine, on its first page.
    qint64 total = 0;
    QMap<QString, qint64> causes;
};
DESCRIBE_DERIVED(QueuePage, ListPage<ArtifactView>, total, causes)

struct ListQueue {
    static constexpr const char* kName = "queue.list";
    using Reply = QueuePage;
    QString search;
    bool quarantine = false; ///< All that is quarantined, and not only what waits on the caller.
    std::optional<Cursor> after;
    std::optional<QString> since;
};
DESCRIBE(ListQueue, search, quarantine, after, since)

inline QString requestToDecide(Action action)
{
    return "artifact." + nameOf(action);
}

/// Its body is a signed rejection, return, revocation, release, deletion or hold.
template <Action action>
struct Decide {
    static inline const QString kName = requestToDecide(action);
    using Reply = ArtifactView;
    BOOST_DESCRIBE_CLASS(Decide, (), (), (), ())
};

struct StopCheck {
    static constexpr const char* kName = "check.stop";
    using Reply = ArtifactView;
    ArtifactId id;
};
DESCRIBE(StopCheck, id)

/// What a reviewer wants left out of a copy. With nothing, it is a clean copy, without all that is hidden.
struct Omissions {
    std::vector<qint64> findings; ///< From 1, in the order in which the artifact lists them.
    QStringList words;
    QStringList columns;
    std::vector<PageArea> areas;

    bool isEmpty() const { return findings.empty() && words.isEmpty() && columns.isEmpty() && areas.empty(); }
};
DESCRIBE(Omissions, findings, words, columns, areas)

struct MakeCleanCopy : Omissions {
    static constexpr const char* kName = "artifact.clean";
    using Reply = ArtifactView;
    ArtifactId id;
    std::optional<Digest> listed; ///< Of the findings, as they were when some were chosen.
};
DESCRIBE_DERIVED(MakeCleanCopy, Omissions, id, listed)

/// `number` counts from 1.
Result<Finding> findingNumbered(const Findings& findings, qint64 number);
/// A finding's number means nothing once the file has been checked again with another result.
Result<> checkStillListed(const Findings& findings, const std::optional<Digest>& listed);

/// Which rows of a report a change set is made from. With both kinds of choice, a row must meet both.
struct Proposal {
    QString changeSet; ///< May be empty if the policy has only one.
    std::vector<qint64> rows; ///< From 1, under the header.
    QMap<QString, QString> where; ///< What columns must hold.

    void addRows(qint64 first, qint64 last);
};
DESCRIBE(Proposal, changeSet, rows, where)

struct Propose : Proposal {
    static constexpr const char* kName = "artifact.propose";
    using Reply = ArtifactView;
    ArtifactId id;
    Digest sha256;
};
DESCRIBE_DERIVED(Propose, Proposal, id, sha256)

/// Makes the change set that would undo one that was applied.
struct ProposeReverse {
    static constexpr const char* kName = "delivery.reverse";
    using Reply = ArtifactView;
    DeliveryId id;
};
DESCRIBE(ProposeReverse, id)

} // namespace countersign
