#include "Format.h"
#include "base/Json.h"
#include "base/Text.h"
#include "diff/LineDiff.h"
#include "operations/Administration.h"
#include "operations/Drafts.h"
#include "operations/Starters.h"
#include "policy/Gaps.h"
#include "policy/PolicyDiff.h"

#include <QDir>
#include <QFileInfo>

namespace countersign::cli {
namespace {

constexpr Option kPolicyNameArgument{"NAME", Option::Required, "The policy's name"};

QStringList describePolicyChanges(const QJsonValue& shifts)
{
    QStringList lines;
    for (const QJsonObject& shift : objectsOf(shifts))
        lines << "  " + visible(describePolicyChange(shift));
    return lines;
}

Outcome withGaps(const QJsonObject& policy, const QString& headline)
{
    QStringList lines{headline};
    for (const QJsonObject& gap : objectsOf(policy["gaps"]))
        lines.append("  " + describeGap(gap));
    for (const QString& warning : stringsOf(policy["warnings"]))
        lines.append("  Warning: " + warning);
    return {policy, lines.join('\n')};
}

Result<Outcome> applyText(Client& client, const QString& text, std::optional<qint64> base)
{
    const QJsonObject policy = TRY(applyPolicy(client, text, {base}));
    return withGaps(policy, QString("Version %1 of %2 is in force.")
                                .arg(policy["version"].toInt())
                                .arg(policy["name"].toString()));
}

Result<QJsonObject> fetchPolicy(const Invocation& call, Client& client, const QString& name, qint64 version)
{
    return client.call("policy.get",
                       {{"name", name}, {"tenant", call.value("--tenant")}, {"version", version}});
}

/// `--version`, or the one before the current one.
Result<QString> earlierText(const Invocation& call, Client& client, const QJsonObject& current)
{
    const qint64 version = TRY(call.count("--version", current["version"].toInteger() - 1));
    if (version == 0)
        return fail(ErrorCode::NotFound, "This policy has no earlier version.");
    return TRY(fetchPolicy(call, client, current["name"].toString(), version)).value("text").toString();
}

Result<Outcome> checkPolicy(const Invocation& call)
{
    const Policy policy = TRY(Policy::parse(TRY(readPolicyFile(call.value("FILE")))));
    return withGaps({{"name", policy.name}, {"version", QJsonValue()}, {"gaps", toJsonArray(gapsOf(policy))}},
                    QString("The policy %1 is valid.").arg(policy.name));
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
    return listOutcome(TRY(TRY(call.logIn()).list("policy.list")), {"name", "tenant", "version", "purpose"},
                       "There are no policies for you. To begin one: countersign policy starter --help");
}

Result<Outcome> showPolicy(const Invocation& call)
{
    Client client = TRY(call.logIn());
    const QJsonObject policy
        = TRY(fetchPolicy(call, client, call.value("NAME"), TRY(call.count("--version", 0))));
    return Outcome{policy, policy["text"].toString()};
}

Result<Outcome> diffPolicy(const Invocation& call)
{
    const QString target = call.value("NAME_OR_FILE");
    Client client = TRY(call.logIn());
    const bool isFile = QFileInfo(target).isFile();
    const QString draft = isFile ? TRY(readPolicyFile(target)) : QString();
    const QJsonObject current
        = TRY(fetchPolicy(call, client, isFile ? TRY(Policy::parse(draft)).name : target, 0));
    const QString inForce = current["text"].toString();
    const QString before
        = isFile && !call.has("--version") ? inForce : TRY(earlierText(call, client, current));
    const QString after = isFile ? draft : inForce;
    const QStringList changes = changedLines(before, after);
    const Policy earlier = TRY(Policy::parse(before));
    QJsonObject json{{"name", current["name"]},
                     {"changes", toJsonArray(changes)},
                     {"shifts", toJsonArray(diffPolicies(earlier, TRY(Policy::parse(after))))}};
    QStringList lines = changes + describePolicyChanges(json["shifts"]);
    if (isFile && current["may_edit"].toBool()) {
        const QJsonObject impact = TRY(previewPolicy(client, draft));
        json["voided"] = impact["voided"];
        json["rechecked"] = impact["rechecked"];
        lines << describeImpact(impact);
    }
    return Outcome{json, changes.isEmpty() ? "They are the same." : lines.join('\n')};
}

Result<Outcome> rollBackPolicy(const Invocation& call)
{
    Client client = TRY(call.logIn());
    const QJsonObject current = TRY(fetchPolicy(call, client, call.value("NAME"), 0));
    return applyText(client, TRY(earlierText(call, client, current)), current["version"].toInteger());
}

Result<Outcome> showHistory(const Invocation& call)
{
    const QJsonArray versions = TRY(
        TRY(call.logIn())
            .list("policy.history", {{"name", call.value("NAME")}, {"tenant", call.value("--tenant")}}));
    QStringList lines;
    for (const QJsonObject& version : objectsOf(versions))
        lines << QString("Version %1, by %2 at %3")
                     .arg(QString::number(version["version"].toInt()), version["author"].toString(),
                          version["applied"].toString())
              << describePolicyChanges(version["shifts"]);
    return Outcome{versions, lines.join('\n')};
}

Result<Outcome> printStarter(const Invocation& call)
{
    if (!starterNames().contains(call.value("NAME")))
        return fail(ErrorCode::Usage, "Choose one of these starters: " + starterNames().join(", ") + '.');
    const Client client = TRY(call.logIn());
    const QString tenant = TRY(call.tenant(client));
    QStringList inputFolders = call.values("--input-folder");
    for (QString& folder : inputFolders)
        folder = QDir(folder).absolutePath();
    const QString text
        = starterPolicy(call.value("NAME"),
                        {tenant, call.values("--requester") << client.profile()["name"].toString(),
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
               "simple-report, public-research, confidential-summary, supplier-discrepancy, "
               "price-comparison, record-update or file-intake"},
              {"--folder", Option::Required, "Where approved files go", "DIR"},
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
