#pragma once

#include "api/ArtifactView.h"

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
};
DESCRIBE(Offer, effect, destination, approvals, maxValidity, hold, isForDatabase, refusal)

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
    QString id;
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

    QString id;
    bool offers = true; ///< Without them, it waits for no destination.
    bool background = false; ///< It gives way to what people are waiting for.
};
DESCRIBE(GetReview, id, offers, background)

} // namespace countersign
