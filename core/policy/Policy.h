#pragma once

#include "base/States.h"
#include "base/Time.h"
#include "findings/Finding.h"
#include "findings/Rules.h"
#include "policy/ChangeRule.h"
#include "policy/EffectRule.h"
#include "policy/FindingException.h"
#include "policy/NetworkRule.h"
#include "policy/Problem.h"

#include <optional>

namespace countersign {

enum class Classification : std::uint8_t { Public, Internal, Confidential };
constexpr auto namesOf(Classification)
{
    return std::array{"public", "internal", "confidential"};
}

/// What goes back to a task's requester, from least to most.
enum class Shares : std::uint8_t { Nothing, Output, Files };
constexpr auto namesOf(Shares)
{
    return std::array{"nothing", "output", "files"};
}

struct InputRule {
    QString name;
    std::vector<WantedColumn> columns; ///< With none, the file is passed on as it is.
    QStringList confidential;
    qint64 minGroup = InputGuard().minGroup;
    QString sheet;
    QString source;
    qint64 sourceLine = 0;
    /// Where a request may name a file for it. No other input can then be given a path there.
    std::optional<QStringList> folders;
    qint64 foldersLine = 0;
    qint64 maxSize = kGiB;
    QString encoding;
    // For a rehearsal.
    QMap<QString, QStringList> examples; ///< Made-up values, by column.
    QString sample; ///< The path of a made-up file.

    QStringList columnNames() const;
    InputGuard guard() const { return {name, columns, confidential, sheet, minGroup, encoding}; }
};

struct ExecutionRule {
    QStringList tools;
    Isolation isolation = Isolation::Namespaces;
    QString image; ///< With none, a cell has the host's programs, or in a cluster that cluster's usual image.
    Duration timeout = 5min;
    qint64 memory = kGiB;
    qint64 disk = kGiB;
    qint64 processes = 64;
    Shares shares = Shares::Nothing;
};

struct ArtifactRule {
    QString name;
    QString file;
    ContentRule content;
    Duration keep = 24h * 90;
    QStringList tolerate;
    QStringList block;
    std::vector<FindingException> exceptions;
    bool requesterMayRelease = false;
    std::optional<ChangeRule>
        changes; ///< If set, it is a change set: a person proposes it, and no task can make it.

    /// Whether it is a connector's own, for its calls. No policy's text has it among its artifacts.
    bool isForCalls() const { return name.contains('.'); }

    /// The tolerated codes and the exceptions, in words.
    QStringList letThrough() const;
    /// Lowers the findings that this rule tolerates, and raises those that it blocks.
    void weigh(Findings& findings) const;
    /// The same, and then lowers those that an exception covers.
    void weigh(Inspection& seen) const;
};

/// An administrator's rules for one kind of task. `parse` is the only source of valid ones.
struct Policy {
    QString name;
    QString tenant;
    QString result;
    Classification classification = Classification::Internal;
    // Every request copies a policy many times, so its long lists are QLists, which copies share.
    QList<InputRule> inputs;
    ExecutionRule execution;
    QStringList requesters; ///< With none, nobody.
    QStringList reviewers; ///< With none, the tenant's analysts and security staff.
    Duration expires = 1h;
    NetworkRule network;
    QList<ArtifactRule> artifacts;
    QList<EffectRule> effects;
    qint64 retries = 0;

    /// Every problem is reported at once, each on a line of its own that begins with its line number.
    static Result<Policy> parse(const QString& text);
    /// The same problems, for an editor to show in place.
    static std::vector<Problem> problemsIn(const QString& text);

    const InputRule* input(const QString& inputName) const;
    const EffectRule* effect(const QString& effectName) const;
    const ArtifactRule* artifact(const QString& artifactName) const;

    /// The rule that declares an output file: an exact name first, then the first glob that matches.
    const ArtifactRule* ruleForFile(const QString& fileName) const;

    /// Whether an effect sends a file of this name as mail.
    bool mails(const QString& fileName) const;
    bool readsThroughConnectors() const;
    bool hasConfidentialColumns() const;
    /// `rule`, told of the inputs in `given`, and to look for leaks from those whose columns this policy
    /// lists.
    ArtifactRule guarded(ArtifactRule rule, const QStringList& given) const;
};

} // namespace countersign
