#include "Format.h"
#include "base/Text.h"
#include "diff/LineDiff.h"
#include "operations/Administration.h"
#include "operations/Drafts.h"
#include "operations/Starters.h"
#include "policy/Gaps.h"
#include "policy/PolicyDiff.h"
#include "policy/Warnings.h"

#include <QDir>
#include <QFileInfo>

namespace countersign::cli {
namespace {

constexpr Option kPolicyNameArgument{"NAME", Option::Required, "The policy's name"};

/// What `policy diff` prints.
struct PolicyDifference {
    QString name;
    QStringList changes;
    std::vector<PolicyChange> shifts;
    std::optional<qint64> voided;
    std::optional<qint64> rechecked;
};
DESCRIBE(PolicyDifference, name, changes, shifts, voided, rechecked)

QStringList describePolicyChanges(const std::vector<PolicyChange>& changes)
{
    QStringList lines;
    for (const PolicyChange& change : changes)
        lines << "  " + visible(describePolicyChange(change));
    return lines;
}

QString withGaps(const QString& headline, const std::vector<Gap>& gaps, const QStringList& warnings = {})
{
    QStringList lines{headline};
    for (const Gap& gap : gaps)
        lines.append("  " + describeGap(gap));
    for (const QString& warning : warnings)
        lines.append("  Warning: " + visible(warning));
    return lines.join('\n');
}

Result<Outcome> applyText(Client& client, const QString& text, std::optional<qint64> base)
{
    const PolicyView policy = TRY(applyPolicy(client, text, {.base = base}));
    const QString headline = QString("Version %1 of %2 is in force.").arg(policy.version).arg(policy.name);
    return Outcome{encode(policy), withGaps(headline, policy.gaps, orEmpty(policy.warnings))};
}

Result<PolicyView> fetchPolicy(const Invocation& call, Client& client, const QString& name, qint64 version)
{
    return client.ask(GetPolicy{name, call.value("--tenant"), version});
}

/// `--version`, or the one before the current one.
Result<QString> earlierText(const Invocation& call, Client& client, const PolicyView& current)
{
    const qint64 version = TRY(call.count("--version", current.version - 1));
    if (version == 0)
        return fail(ErrorCode::NotFound, "This policy has no earlier version.");
    return orEmpty(TRY(fetchPolicy(call, client, current.name, version)).text);
}

Result<Outcome> checkPolicy(const Invocation& call)
{
    const Policy policy = TRY(Policy::parse(TRY(readPolicyFile(call.value("FILE")))));
    const std::vector<Gap> gaps = gapsOf(policy);
    const QStringList warnings = sentencesOf(warningsOf(policy));
    return Outcome{QJsonObject{{"name", policy.name},
                               {"version", QJsonValue()},
                               {"gaps", encode(gaps)},
                               {"warnings", encode(warnings)}},
                   withGaps(QString("The policy %1 is valid.").arg(policy.name), gaps, warnings)};
}

Result<Outcome> applyPolicyFile(const Invocation& call)
{
    const QString text = TRY(readPolicyFile(call.value("FILE")));
    Client client = TRY(call.logIn());
    const qint64 base = TRY(call.count("--base", 0));
    return applyText(client, text, call.has("--base") ? std::optional(base) : std::nullopt);
}

Result<Outcome> listPolicies(const Invocation& call)
{
    return listOutcome(TRY(TRY(call.logIn()).list(ListPolicies())),
                       "There are no policies for you. To begin one: countersign policy starter --help",
                       &PolicyView::name, &PolicyView::tenant, &PolicyView::version, &PolicyView::purpose);
}

Result<Outcome> showPolicy(const Invocation& call)
{
    Client client = TRY(call.logIn());
    const PolicyView policy
        = TRY(fetchPolicy(call, client, call.value("NAME"), TRY(call.count("--version", 0))));
    return Outcome{encode(policy), orEmpty(policy.text)};
}

Result<Outcome> diffPolicy(const Invocation& call)
{
    const QString target = call.value("NAME_OR_FILE");
    Client client = TRY(call.logIn());
    const bool isFile = QFileInfo(target).isFile();
    const QString draft = isFile ? TRY(readPolicyFile(target)) : QString();
    const PolicyView current
        = TRY(fetchPolicy(call, client, isFile ? TRY(Policy::parse(draft)).name : target, 0));
    const QString inForce = orEmpty(current.text);
    const QString before
        = isFile && !call.has("--version") ? inForce : TRY(earlierText(call, client, current));
    const QString after = isFile ? draft : inForce;
    const QStringList changes = changedLines(before, after);
    const Policy earlier = TRY(Policy::parse(before));
    PolicyDifference found{current.name, changes, diffPolicies(earlier, TRY(Policy::parse(after)))};
    QStringList lines = changes + describePolicyChanges(found.shifts);
    if (isFile && current.mayEdit) {
        const PolicyPreview impact = TRY(client.ask(PreviewPolicy(), draft.toUtf8()));
        found.voided = impact.voided;
        found.rechecked = impact.rechecked;
        lines << describeImpact(impact);
    }
    return Outcome{encode(found), changes.isEmpty() ? "They are the same." : lines.join('\n')};
}

Result<Outcome> rollBackPolicy(const Invocation& call)
{
    Client client = TRY(call.logIn());
    const PolicyView current = TRY(fetchPolicy(call, client, call.value("NAME"), 0));
    return applyText(client, TRY(earlierText(call, client, current)), current.version);
}

Result<Outcome> showHistory(const Invocation& call)
{
    const std::vector<PolicyVersion> versions
        = TRY(TRY(call.logIn()).list(GetPolicyHistory{call.value("NAME"), call.value("--tenant")}));
    QStringList lines;
    for (const PolicyVersion& version : versions)
        lines << QString("Version %1, by %2 at %3")
                     .arg(QString::number(version.version), version.author, formatTime(version.applied))
              << describePolicyChanges(version.changes);
    return Outcome{encode(versions), lines.join('\n')};
}

Result<Outcome> printStarter(const Invocation& call)
{
    if (!starterNames().contains(call.value("NAME")))
        return fail(ErrorCode::Usage, "Choose one of these starters: " + starterNames().join(", ") + '.');
    if (deliversToFolder(call.value("NAME")) && !call.has("--folder"))
        return fail(ErrorCode::Usage, "Say where its approved files go, with --folder.");
    const Client client = TRY(call.logIn());
    const QString tenant = TRY(call.tenant(client));
    QStringList inputFolders = call.values("--input-folder");
    for (QString& folder : inputFolders)
        folder = QDir(folder).absolutePath();
    const QString text
        = starterPolicy(call.value("NAME"),
                        {tenant, call.values("--requester") << client.profile().name,
                         QDir(call.value("--folder")).absolutePath(),
                         call.has("--alone") ? Approver::RequesterToo : Approver::SomeoneElse, inputFolders});
    TRY(Policy::parse(text));
    return Outcome{QJsonObject{{"text", text}}, text};
}

} // namespace

Commands policyCommands()
{
    constexpr Option kVersion{"--version", Option::Optional,
                              "That version, in place of the one before the current one", "N"};
    return {{"policy", "The rules that tasks run under"},
            {"policy starter",
             "Print a policy to begin from",
             {{"NAME", Option::Required,
               "simple-report, report-pack, public-research, web-research, confidential-summary, "
               "supplier-discrepancy, "
               "price-comparison, record-update, new-records, file-intake, mail, web-request, portal-form or "
               "tool-gateway"},
              {"--folder", Option::Optional, "Where approved files go, if that is a folder", "DIR"},
              {"--input-folder", Option::Repeated, "Where agents may name its inputs by their paths", "DIR"},
              {"--requester", Option::Repeated, "An agent or person who may run tasks, besides you", "N"},
              {"--alone", Option::Flag, "Let people approve and release their own files"},
              kTenantOption},
             printStarter},
            {"policy check",
             "Find a policy's errors and gaps. Needs no init",
             {kPolicyFileArgument},
             checkPolicy},
            {"policy apply",
             "Sign a policy and put it in force. This voids unspent approvals",
             {kPolicyFileArgument,
              {"--base", Option::Optional,
               "Refuse unless this is the version in force, or with 0, unless it is new", "N"}},
             applyPolicyFile},
            {"policy list", "List the policies in force", {}, listPolicies},
            {"policy show",
             "Print a policy",
             {kPolicyNameArgument, {"--version", Option::Optional, "An earlier version", "N"}, kTenantOption},
             showPolicy},
            {"policy diff",
             "Show what the last version changed, or what a file would change",
             {{"NAME_OR_FILE", Option::Required, "A policy's name, or a file that is yet to be applied"},
              kVersion,
              kTenantOption},
             diffPolicy},
            {"policy history",
             "List a policy's versions, with their authors and what each changed",
             {kPolicyNameArgument, kTenantOption},
             showHistory},
            {"policy rollback",
             "Apply an earlier version again, as a new one",
             {kPolicyNameArgument, kVersion, kTenantOption},
             rollBackPolicy}};
}

} // namespace countersign::cli
