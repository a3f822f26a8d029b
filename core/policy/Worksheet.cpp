#include "policy/Worksheet.h"

#include "base/Text.h"
#include "base/Units.h"
#include "findings/PlainNames.h"
#include "policy/RuleWords.h"

#include <QRegularExpression>

#include <algorithm>

namespace countersign {

namespace {

QStringList decisionsOnInputs(const Policy& policy)
{
    QStringList lines;
    for (const InputRule& input : policy.inputs) {
        QStringList parts{
            input.source.isEmpty() ? Tr::tr("%1 is supplied by the requester, up to %2.")
                                         .arg(input.name, describeSize(input.maxSize))
                                   : Tr::tr("%1 is read from %2.").arg(input.name, input.source),
            input.columns.empty() ? Tr::tr("The code sees all of it.")
                                  : Tr::tr("The code sees only %1.").arg(input.columnNames().join(", "))};
        if (!input.confidential.isEmpty())
            parts
                << Tr::tr("Values of %1 must not come out.").arg(input.confidential.join(", "))
                << Tr::tr("A figure from them must rest on at least %1.").arg(counted(input.minGroup, "row"));
        if (!input.sample.isEmpty())
            parts << Tr::tr("A rehearsal shows requesters %1 in its place.").arg(input.sample);
        lines << parts.join(' ');
    }
    return lines.isEmpty() ? QStringList(Tr::tr("Tasks are given no file.")) : lines;
}

QStringList decisionsOnExecution(const Policy& policy)
{
    const ExecutionRule& rule = policy.execution;
    if (rule.tools.isEmpty())
        return {Tr::tr("No code runs. Files can only be submitted.")};
    const std::array shared{
        policy.inputs.empty()
            ? Tr::tr("The requester learns only how it ended, and what kinds of thing the checks found.")
            : Tr::tr("Data that the requester did not send is kept from them. They see all of a rehearsal on "
                     "made-up data, with any page that it fetches, and only reviewers see the real run."),
        Tr::tr("What the task prints goes back to the requester."),
        Tr::tr("What the task prints, and its files that pass their checks, go back to "
               "the requester. From an open session, it can read any file unchecked.")};
    const QString runs = !rule.tools.contains("code")     ? Tr::tr("A browser runs, in %1.")
                         : rule.tools.contains("browser") ? Tr::tr("Code and a browser run, in %1.")
                                                          : Tr::tr("Code runs, in %1.");
    const QStringList sandboxes{Tr::tr("an emulated virtual machine"), Tr::tr("the standard sandbox"),
                                Tr::tr("the gVisor sandbox"), Tr::tr("a virtual machine of its own")};
    const QString& sandbox = sandboxes.at(static_cast<qsizetype>(rule.isolation));
    return {
        runs.arg(rule.image.isEmpty() ? sandbox : Tr::tr("%1, with the image “%2”").arg(sandbox, rule.image)),
        Tr::tr("It has %1, %2 of memory, %3 of disk and %4 processes.")
            .arg(describeDuration(rule.timeout), describeSize(rule.memory), describeSize(rule.disk),
                 QString::number(rule.processes)),
        shared.at(static_cast<size_t>(rule.shares))};
}

QStringList decisionsOnIdentity(const Policy& policy)
{
    QStringList lines{policy.requesters.isEmpty()
                          ? Tr::tr("Nobody can ask for a task.")
                          : Tr::tr("Tasks can be asked for by %1.").arg(policy.requesters.join(", ")),
                      policy.reviewers.isEmpty()
                          ? Tr::tr("Every analyst and all security staff see its files.")
                          : Tr::tr("Its files are seen only by %1.").arg(policy.reviewers.join(", ")),
                      Tr::tr("A task lives for %1 at most.").arg(describeDuration(policy.expires))};
    for (const CredentialRule& credential : policy.network.credentials)
        lines << Tr::tr("The secret %1 is added, where the task cannot see it, to %2")
                     .arg(credential.secret, credential.rule.text());
    return lines;
}

QStringList decisionsOnNetwork(const Policy& policy)
{
    if (!policy.network.isOpen())
        return {Tr::tr("No address can be reached.")};
    QStringList lines;
    for (const QString& rule : policy.network.texts())
        lines << describeUrlRule(rule);
    for (const PrivatePair& pair : policy.network.privatePairs)
        lines << Tr::tr("The local address %1, port %2, is exempt from the ban on those.")
                     .arg(pair.address, QString::number(pair.port));
    return lines << Tr::tr("All else is refused. A download can be %1 at most.")
                        .arg(describeSize(policy.network.maxDownload));
}

QStringList decisionsOnArtifacts(const Policy& policy)
{
    QStringList lines;
    for (const ArtifactRule& rule : policy.artifacts) {
        if (rule.isForCalls())
            continue;
        QStringList columns;
        std::ranges::transform(rule.content.columns, std::back_inserter(columns), &ColumnRule::name);
        QStringList parts{
            Tr::tr("%1 is accepted up to %2, and kept for %3.")
                .arg(rule.file, describeSize(rule.content.maxSize), describeDuration(rule.keep))};
        const auto addIf = [&](const QString& value, const QString& sentence) {
            if (!value.isEmpty())
                parts << sentence.arg(value);
        };
        addIf(rule.changes ? rule.changes->table : QString(),
              Tr::tr("It is a change set for the table %1, which only a person can propose."));
        if (rule.changes && rule.changes->mayInsert)
            parts << Tr::tr("It may add records.");
        if (!rule.content.schema.isEmpty())
            parts << Tr::tr("Its fields must keep to a JSON Schema.");
        addIf(plainType(rule.content.type), Tr::tr("Its kind must be: %1."));
        addIf(columns.join(", "), Tr::tr("Its columns are %1."));
        addIf(rule.content.key.join(", "), Tr::tr("No two rows share %1."));
        addIf(rule.letThrough().join(", "), Tr::tr("These only warn: %1."));
        addIf(plainFindings(rule.block), Tr::tr("It is also quarantined for %1."));
        if (rule.requesterMayRelease)
            parts << Tr::tr("Its requester may release it from quarantine.");
        lines << parts.join(' ');
    }
    return lines << (lines.isEmpty() ? Tr::tr("Every file is quarantined.")
                                     : Tr::tr("Any other file is quarantined."));
}

QString describeApproval(const EffectRule& effect, const QString& what)
{
    QStringList parts{
        Tr::tr("%1 can go to %2 with %3 from %4, good for %5.")
            .arg(what, placeNamedBy(effect), counted(effect.approvals, "approval"),
                 effect.approvers.isEmpty() ? Tr::tr("any analyst") : effect.approvers.join(", "),
                 describeDuration(effect.maxValidity)),
        effect.requesterMayApprove ? Tr::tr("People may approve their own requests.")
                                   : Tr::tr("Nobody approves their own request.")};
    if (effect.kind == DestinationKind::Mail)
        parts << Tr::tr("It is from %1, and only to %2.")
                     .arg(effect.mail.sender, effect.mail.recipients.join(", "));
    if (effect.needsPresence)
        parts << Tr::tr("Each approval needs a touch of a security key.");
    if (effect.hold > 0s)
        parts << Tr::tr("It is held for %1 first.").arg(describeDuration(effect.hold));
    return parts.join(' ');
}

QStringList decisionsOnEffects(const Policy& policy)
{
    QStringList lines;
    for (const EffectRule& effect : policy.effects) {
        QStringList files;
        files.reserve(effect.artifacts.size());
        for (const QString& name : effect.artifacts)
            files << policy.artifact(name)->file;
        if (!effect.isConnector())
            lines << describeApproval(effect, files.isEmpty() ? Tr::tr("Nothing") : files.join(", "));
    }
    return !lines.isEmpty() ? lines
                            : QStringList(policy.effects.empty() ? Tr::tr("Nothing can leave.")
                                                                 : Tr::tr("No file can leave."));
}

QStringList decisionsOnConnectors(const Policy& policy)
{
    QStringList lines;
    for (const EffectRule& connector : policy.effects) {
        const ToolTerms& tools = connector.tools;
        if (!tools.reads.isEmpty())
            lines << Tr::tr("Calls of %1 pass at once to %2, and are recorded.")
                         .arg(tools.reads.join(", "), connector.to);
        if (!tools.writes.isEmpty())
            lines << describeApproval(connector,
                                      Tr::tr("A call of %1").arg(tools.writes.join(Tr::tr(" or "))));
    }
    return lines.isEmpty() ? QStringList(Tr::tr("No other server's tools can be used.")) : lines;
}

QStringList decisionsOnPurpose(const Policy& policy)
{
    return {policy.result, Tr::tr("Its work is classified as %1.").arg(nameOf(policy.classification))};
}

QStringList decisionsOnFailure(const Policy& policy)
{
    return {policy.retries == 0
                ? Tr::tr("A failed task is not tried again.")
                : Tr::tr("A failed task is tried again under the same terms. The most retries: %1.")
                      .arg(policy.retries),
            Tr::tr("Its files are quarantined. A file that may not have arrived is looked for before it is "
                   "sent again.")};
}

struct QuestionWords {
    const char* title;
    const char* wording;
    const char* enforcer;
    QStringList (*decisions)(const Policy&);
};

constexpr auto kQuestionWords = std::to_array<QuestionWords>({
    {QT_TRANSLATE_NOOP("Countersign", "Purpose"), QT_TRANSLATE_NOOP("Countersign", "What is the work for?"),
     QT_TRANSLATE_NOOP("Countersign", "The reviewer, who sees this beside each file"), decisionsOnPurpose},
    {QT_TRANSLATE_NOOP("Countersign", "Data"), QT_TRANSLATE_NOOP("Countersign", "What data does it get?"),
     QT_TRANSLATE_NOOP("Countersign", "The checks, which cut each input down and then look for leaks"),
     decisionsOnInputs},
    {QT_TRANSLATE_NOOP("Countersign", "Tools and limits"),
     QT_TRANSLATE_NOOP("Countersign", "What can run, and within what limits?"),
     QT_TRANSLATE_NOOP("Countersign", "The sandbox, and its watchdog"), decisionsOnExecution},
    {QT_TRANSLATE_NOOP("Countersign", "People"),
     QT_TRANSLATE_NOOP("Countersign", "Who can start tasks, and who sees their files?"),
     QT_TRANSLATE_NOOP("Countersign", "Countersign, at every request"), decisionsOnIdentity},
    {QT_TRANSLATE_NOOP("Countersign", "Web access"),
     QT_TRANSLATE_NOOP("Countersign", "Which addresses can it reach?"),
     QT_TRANSLATE_NOOP("Countersign", "The gateway, a task's only way out"), decisionsOnNetwork},
    {QT_TRANSLATE_NOOP("Countersign", "Files"), QT_TRANSLATE_NOOP("Countersign", "What files can it make?"),
     QT_TRANSLATE_NOOP("Countersign", "The checks, and the quarantine"), decisionsOnArtifacts},
    {QT_TRANSLATE_NOOP("Countersign", "Destinations"),
     QT_TRANSLATE_NOOP("Countersign", "Where can files go, and who must agree?"),
     QT_TRANSLATE_NOOP("Countersign", "Countersign, which verifies each approval as it sends"),
     decisionsOnEffects},
    {QT_TRANSLATE_NOOP("Countersign", "Other servers"),
     QT_TRANSLATE_NOOP("Countersign", "Which other servers' tools can agents use?"),
     QT_TRANSLATE_NOOP("Countersign", "Countersign, which holds the credential and makes each call"),
     decisionsOnConnectors},
    {QT_TRANSLATE_NOOP("Countersign", "Failures"),
     QT_TRANSLATE_NOOP("Countersign", "What happens when it fails?"),
     QT_TRANSLATE_NOOP("Countersign", "Countersign"), decisionsOnFailure},
});

QString plainInMarkdown(const QString& text)
{
    static const QRegularExpression markup(
        R"re(([\\`*_\[\]<>|#&~!$@]|(?<=\w):(?=//)|(?<=\bwww)\.|\A[-+=]|(?<=\d)[.)](?= )))re");
    return visible(text).trimmed().replace(markup, R"(\\1)");
}

} // namespace

QString titleOf(Question question)
{
    return Tr::tr(kQuestionWords.at(static_cast<size_t>(question)).title);
}

QString wordingOf(Question question)
{
    return Tr::tr(kQuestionWords.at(static_cast<size_t>(question)).wording);
}

Result<Worksheet> Worksheet::of(const QString& policyText)
{
    const Policy policy = TRY(Policy::parse(policyText));
    Worksheet sheet{Tr::tr("Policy worksheet: %1").arg(policy.name),
                    Tr::tr("For the tenant %1. The SHA-256 of its text is %2.")
                        .arg(policy.tenant, Digest::of(policyText.toUtf8()).hex())};
    for (const QuestionWords& words : kQuestionWords)
        sheet.answers.push_back(
            {static_cast<Question>(sheet.answers.size()), words.decisions(policy), Tr::tr(words.enforcer)});
    for (const Gap& gap : gapsOf(policy))
        sheet.answers.at(static_cast<size_t>(gap.question())).gaps.push_back(gap);
    return sheet;
}

QString Worksheet::markdown() const
{
    QStringList lines{"# " + plainInMarkdown(title), "", plainInMarkdown(edition)};
    for (const Answer& answer : answers) {
        lines << "" << QString("## %1: %2").arg(titleOf(answer.question), wordingOf(answer.question)) << "";
        for (const QString& decision : answer.decisions)
            lines << "- " + plainInMarkdown(decision);
        lines << "" << QString("**%1** %2").arg(Tr::tr("Enforced by:"), answer.enforcer);
        for (const Gap& gap : answer.gaps)
            lines << "" << QString("**%1** %2").arg(Tr::tr("Risk:"), plainInMarkdown(gap.message));
    }
    return lines.join('\n') + '\n';
}

} // namespace countersign
