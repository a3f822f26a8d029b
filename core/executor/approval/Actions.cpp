#include "executor/approval/Actions.h"

#include "base/Text.h"
#include "executor/connectors/ToolRegistry.h"
#include "findings/LooseJson.h"
#include "findings/MediaTypes.h"
#include "policy/Recipients.h"

#include <QRegularExpression>

namespace countersign {
namespace {

Failure unsuited(const QString& why)
{
    return fail(ErrorCode::ApprovalDestination, why);
}

/// Why an effect cannot send a mail.
struct MailObstacle {
    QString reason; ///< Quotes nothing of the mail.
    QStringList outsiders;
};

std::optional<MailObstacle> obstacleTo(const ArtifactRecord& artifact, const EffectRule& effect)
{
    const MailEnvelope mail = orEmpty(artifact.inspection.mail);
    if (!mail.fault.isEmpty())
        return MailObstacle{mail.fault};
    const auto isPolicys
        = [&](const QString& sender) { return sender.compare(effect.mail.sender, Qt::CaseInsensitive) == 0; };
    if (mail.senders.isEmpty() || !std::ranges::all_of(mail.senders, isPolicys))
        return MailObstacle{QString("The policy sends mail only from %1.").arg(effect.mail.sender)};
    const MailRoute route = routeOfMail(artifact, effect);
    const auto outsiders = outsidersAmong(route.recipients + route.blindCopies, effect.mail);
    if (!outsiders)
        return MailObstacle{outsiders.error().message};
    if (outsiders->isEmpty())
        return std::nullopt;
    return MailObstacle{QString("The policy allows mail only to: %1.").arg(effect.mail.recipients.join(", ")),
                        *outsiders};
}

Result<> checkMailSuits(const ArtifactRecord& artifact, const EffectRule& effect)
{
    if (!artifact.inspection.mail || !artifact.action)
        return unsuited(
            QString("\"%1\" takes only a mail, in a file whose name ends in .eml.").arg(effect.name));
    const auto obstacle = obstacleTo(artifact, effect);
    if (!obstacle)
        return {};
    if (obstacle->outsiders.isEmpty())
        return unsuited("This mail cannot be sent. " + obstacle->reason);
    return unsuited(
        QString("The policy does not allow mail to %1. It allows: %2.")
            .arg(visible(obstacle->outsiders.join(", ").left(300)), effect.mail.recipients.join(", ")));
}

/// And not as a file to be stored, or under a type of the policy's own, such as JSON Lines.
bool sendsAsJson(const ArtifactRecord& artifact, const EffectRule& effect)
{
    const WebTerms& terms = effect.web;
    const auto isOtherType = [&](const QString& name) {
        return name.compare("Content-Type", Qt::CaseInsensitive) == 0
               && !terms.headers[name].contains(QRegularExpression("(?i)[/+]json *(;|$)"));
    };
    return effect.kind == DestinationKind::Web && artifact.inspection.mediaType == kJson
           && terms.body == BodyEncoding::File && !(terms.method == "PUT" && effect.to.endsWith('/'))
           && std::ranges::none_of(terms.headers.keys(), isOtherType);
}

constexpr qsizetype kKeptFindingChars = 500; // The store keeps no more of a message or an excerpt.

Finding warningOfRoute(const QString& code, const QString& message, const QStringList& addresses)
{
    return {code, Severity::Warning, kWholeFile, message.left(kKeptFindingChars),
            addresses.join(", ").left(kKeptFindingChars)};
}

/// As many as it takes to name them all.
Findings warningsOfBlindCopies(const QStringList& addresses)
{
    std::vector<QStringList> groups;
    for (const QString& address : addresses.mid(0, MailRoute::kMaxRecipients)) {
        if (groups.empty() || (groups.back() + QStringList(address)).join(", ").size() > kKeptFindingChars)
            groups.emplace_back();
        groups.back() << address;
    }
    Findings warnings;
    for (const QStringList& group : groups)
        warnings.push_back(warningOfRoute(
            "output.blind_copy", "It also goes by Bcc to someone whom the mail does not name.", group));
    return warnings;
}

Result<> checkLoginStands(const Store& store, const ArtifactCase& subject, const Url& address)
{

    for (const CredentialRule& use : subject.context.contract.terms().network.credentials) {
        const auto secret = store.secret(subject.artifact.tenant, use.secret);
        if (use.rule.isForSiteOf(address)
            && (std::ranges::count(subject.context.current.network.credentials, use) == 0 || !secret
                || secret->created > subject.artifact.created))
            return fail(
                ErrorCode::ApprovalPolicyChanged,
                "The credential that this form's login came from has been changed. Have it filled in again.");
    }
    return {};
}

} // namespace

MailRoute routeOfMail(const ArtifactRecord& mail, const EffectRule& effect)
{
    MailRoute route{QUrl(effect.to), effect.mail.sender, orEmpty(mail.inspection.mail).recipients,
                    orEmpty(mail.action).blindCopies};
    route.recipients.removeDuplicates();
    route.blindCopies.removeDuplicates();
    route.blindCopies.removeIf([&](const QString& address) { return route.recipients.contains(address); });
    return route;
}

Findings findingsOfRoute(const ArtifactRecord& mail, const std::vector<EffectRule>& effects)
{
    std::vector<EffectRule> ways = effects;
    std::erase_if(ways, [](const EffectRule& effect) { return effect.kind != DestinationKind::Mail; });
    if (ways.empty() || !mail.action)
        return {};
    Findings findings = warningsOfBlindCopies(routeOfMail(mail, ways.front()).blindCopies);
    const auto obstacle = mail.inspection.mail ? obstacleTo(mail, ways.front()) : std::nullopt;
    if (obstacle && std::ranges::all_of(ways, [&](const EffectRule& way) {
            return obstacleTo(mail, way).has_value();
        }))
        findings.push_back(warningOfRoute(
            "output.unsendable", "This mail cannot be sent. " + obstacle->reason, obstacle->outsiders));
    return findings;
}

Result<> checkSuits(const ArtifactRecord& artifact, const EffectRule& effect)
{
    if (effect.kind == DestinationKind::Mail)
        return checkMailSuits(artifact, effect);
    const QString address = orEmpty(artifact.action).address;
    if (!address.isEmpty()
        && (effect.web.method != "POST" || Url::parse(effect.to).map(&Url::text) != address))
        return unsuited("This form was filled in for another address than the policy now has.");
    if (effect.kind == DestinationKind::Web && artifact.inspection.mediaType != kWebForm
        && (effect.web.sendsFieldsOf(artifact.inspection.mediaType) ? !artifact.inspection.fitsInForm
                                                                    : effect.web.body == BodyEncoding::Form))
        return unsuited(
            QString("\"%1\" takes a form: a JSON object that holds only values, and lists of them.")
                .arg(effect.name));
    if (sendsAsJson(artifact, effect) && artifact.inspection.notes.contains(kJsonIsLoose))
        return unsuited(QString("\"%1\" takes JSON. %2").arg(effect.name, kJsonIsLoose));
    return {};
}

Result<> checkActionStands(const CachedStore& store, const ArtifactCase& subject)
{
    const ActionTerms action = orEmpty(subject.artifact.action);
    if (!action.address.isEmpty())
        return checkLoginStands(store, subject, TRY(Url::parse(action.address)));
    const EffectRule* connector
        = action.tool.isEmpty() ? nullptr : subject.context.current.effect(action.effect);
    // Where nothing is known of the tool, the sender still asks its server.
    const auto tool
        = connector ? recordOfTool(store, subject.artifact.tenant, *connector, action.tool) : std::nullopt;
    if (tool && (tool->changed || tool->accepted.digest() != action.definition))
        return fail(ErrorCode::ApprovalPolicyChanged,
                    "The server has changed this tool since the call was made. Once an administrator has "
                    "accepted the change, it can be called again.");
    return {};
}

} // namespace countersign
