#pragma once

#include "api/Request.h"
#include "decision/Statement.h"
#include "policy/FindingException.h"
#include "policy/PolicyDiff.h"
#include "policy/Problem.h"

namespace countersign {

// Policies in force, and drafts of them. A request about a draft has its text as the body.

/// The tenant may be left out if only one of the caller's has a policy of that name.
struct UnderPolicy {
    QString policy;
    QString tenant;
};
DESCRIBE(UnderPolicy, policy, tenant)

struct InputView {
    QString name;
    QStringList columns;
    bool fromSource = false;
    Nullable<QStringList> folders;
    QStringList confidential;
    std::optional<qint64> minGroup; ///< The fewest rows behind a figure from a confidential column.
};
DESCRIBE(InputView, name, columns, fromSource, folders, confidential, minGroup)

struct EffectAllowance {
    QString name;
    QString purpose;
    QString form; ///< How a file arrives, in a sentence.
    // Only for mail.
    std::optional<QString> sender;
    std::optional<QStringList> recipients;
};
DESCRIBE(EffectAllowance, name, purpose, form, sender, recipients)

struct FileAllowance {
    QString file;
    QString type;
    qint64 maxBytes = 0;
    QStringList key;
    std::vector<ColumnRule> columns;
    QStringList effects;
    std::optional<QString> schema;
};
DESCRIBE(FileAllowance, file, type, maxBytes, key, columns, effects, schema)

/// What a requester needs to know to keep within a policy.
struct Allowances {
    QStringList tools;
    Shares shares = Shares::Nothing;
    Isolation isolation = Isolation::Namespaces;
    qint64 callSeconds = 0;
    qint64 lifeSeconds = 0;
    qint64 memoryBytes = 0;
    qint64 diskBytes = 0;
    qint64 processes = 0;
    std::vector<FileAllowance> artifacts;
    std::vector<EffectAllowance> effects;
    QStringList credentials; ///< What the gateway adds to which requests, in sentences.
    QStringList libraries; ///< Those of the documented set that its cells have.
};
DESCRIBE(Allowances, tools, shares, isolation, callSeconds, lifeSeconds, memoryBytes, diskBytes, processes,
         artifacts, effects, credentials, libraries)

struct PolicyView {
    QString id; ///< "tenant/name".
    QString name;
    QString tenant;
    qint64 version = 0;
    Digest sha256;
    QString author;
    Time applied;
    QString purpose;
    std::vector<InputView> inputs;
    QStringList effects;
    Allowances allows;
    QStringList network;
    std::vector<Gap> gaps;
    qint64 openRequests = 0;
    // Of the caller.
    bool mayRequest = false;
    bool mayCompare = false;
    bool mayBrowse = false;
    bool mayEdit = false;
    bool maySubmit = false;
    bool lacksApprover = false; ///< Too few people could approve what they asked for under it.

    std::optional<QString> text; ///< Left out of lists.
    std::optional<QStringList> warnings; ///< About one that has just been applied.

    UnderPolicy under() const { return {name, tenant}; }
};
DESCRIBE(PolicyView, id, name, tenant, version, sha256, author, applied, purpose, inputs, effects, allows,
         network, gaps, openRequests, mayRequest, mayCompare, mayBrowse, mayEdit, maySubmit, lacksApprover,
         text, warnings)

struct ListPolicies {
    static constexpr const char* kName = "policy.list";
    using Reply = ListPage<PolicyView>;
};
DESCRIBE(ListPolicies)

struct GetPolicy {
    static constexpr const char* kName = "policy.get";
    using Reply = PolicyView;
    QString name;
    QString tenant;
    qint64 version = 0; ///< With 0, the one in force.
};
DESCRIBE(GetPolicy, name, tenant, version)

struct PolicyVersion {
    qint64 version = 0;
    QString author;
    Time applied;
    Digest sha256;
    std::vector<PolicyChange> changes;

    QString key() const { return QString::number(version); }
};
DESCRIBE(PolicyVersion, version, author, applied, sha256, changes)
KEY(PolicyVersion::changes, "shifts")

struct GetPolicyHistory {
    static constexpr const char* kName = "policy.history";
    using Reply = ListPage<PolicyVersion, qint64>;
    QString name;
    QString tenant;
    std::optional<qint64> after;
};
DESCRIBE(GetPolicyHistory, name, tenant, after)

/// What an administrator had in front of them.
struct PolicyBasis : Enveloped {
    std::optional<qint64> base; ///< The version that was edited, or 0 for a new policy. If another is in
                                ///< force, it is a conflict.
    bool acknowledged = false; ///< Its gaps.
};
DESCRIBE_DERIVED(PolicyBasis, Enveloped, base, acknowledged)

/// Its document is the policy's text as it stands.
struct ApplyPolicy {
    static constexpr Action kAction = Action::ApplyPolicy;
    using Reply = PolicyView;
    using Header = PolicyBasis;
    QByteArray toml;
};

struct PolicyPreview {
    QString name;
    QString tenant;
    qint64 base = 0; ///< The version in force, or 0.
    QString author; ///< Of that version.
    bool unchanged = false;
    std::vector<Problem> problems;
    QStringList changedLines;
    std::vector<PolicyChange> changes;
    qint64 voided = 0; ///< Approvals.
    qint64 rechecked = 0; ///< Files.
    std::vector<Gap> gaps;
    QStringList warnings;
};
DESCRIBE(PolicyPreview, name, tenant, base, author, unchanged, problems, changedLines, changes, voided,
         rechecked, gaps, warnings)
KEY(PolicyPreview::changedLines, "changes")
KEY(PolicyPreview::changes, "shifts")

struct PreviewPolicy {
    static constexpr const char* kName = "policy.preview";
    using Reply = PolicyPreview;
};
DESCRIBE(PreviewPolicy)

struct Trial {
    bool allowed = false;
    QString rule; ///< The one that decides.
    QString sentence;
    std::optional<Findings> findings;
};
DESCRIBE(Trial, allowed, rule, sentence, findings)

struct TryAddress {
    static constexpr const char* kName = "try.address";
    using Reply = Trial;
    QString url; ///< After a method, if that is not GET.
};
DESCRIBE(TryAddress, url)

/// Of the sample that was uploaded. With neither name, the file's own says which artifact it is.
struct TryFile {
    static constexpr const char* kName = "try.file";
    using Reply = Trial;
    QString input;
    QString artifact;
};
DESCRIBE(TryFile, input, artifact)

struct ReplayedTask {
    TaskId task;
    QString requester;
    Time created;
    QStringList differences;
};
DESCRIBE(ReplayedTask, task, requester, created, differences)

struct ReplayReport {
    qint64 replayed = 0;
    std::vector<ReplayedTask> tasks; ///< Those for which something would change.
};
DESCRIBE(ReplayReport, replayed, tasks)

struct ReplayTasks {
    static constexpr const char* kName = "try.replay";
    using Reply = ReplayReport;
};
DESCRIBE(ReplayTasks)

struct DestinationTrial {
    QString to;
    QString detail;
};
DESCRIBE(DestinationTrial, to, detail)

struct TryEffect : UnderPolicy {
    static constexpr const char* kName = "destination.test";
    using Reply = DestinationTrial;
    QString effect;
};
DESCRIBE_DERIVED(TryEffect, UnderPolicy, effect)

enum class AskState : std::uint8_t { Open, Closed };
constexpr auto namesOf(AskState)
{
    return std::array{"open", "closed"};
}

/// A request to the administrators to allow an address that was refused, or to make an exception.
struct AskView {
    AskId id;
    QString tenant;
    TaskId task; ///< Empty if the address was refused before any task began.
    QString policy;
    QString address; ///< Or the exception, in words.
    QString asker;
    QString reason;
    AskState state = AskState::Open;
    QString closedBy;
    QString answer;
    Time created;
    std::optional<WantedException> exception;
};
DESCRIBE(AskView, id, tenant, task, policy, address, asker, reason, state, closedBy, answer, created,
         exception)

/// For what a step was refused or, with no step, for an address that a policy would refuse.
struct AskAdministrator {
    static constexpr const char* kName = "ask.file";
    using Reply = AskView;
    StepId step;
    QString reason;
    QString url;
    QString policy;
    QString tenant;
};
DESCRIBE(AskAdministrator, step, reason, url, policy, tenant)

/// For the narrowest exception that would have let one finding through.
struct AskForException {
    static constexpr const char* kName = "ask.exception";
    using Reply = AskView;
    ArtifactId id;
    qint64 finding = 0; ///< From 1.
    std::optional<Digest> listed; ///< Of the findings, as they were when it was chosen.
    QString reason;
};
DESCRIBE(AskForException, id, finding, listed, reason)

struct ListAsks {
    static constexpr const char* kName = "ask.list";
    using Reply = ListPage<AskView>;
    std::optional<QString> openUnder; ///< Only those that are open under the policy with this id.
    std::optional<Cursor> after;
};
DESCRIBE(ListAsks, openUnder, after)

struct CloseAsk {
    static constexpr const char* kName = "ask.close";
    using Reply = AskView;
    AskId id;
    QString answer;
};
DESCRIBE(CloseAsk, id, answer)

} // namespace countersign
