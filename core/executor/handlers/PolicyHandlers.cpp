#include "base/Json.h"
#include "base/LineDiff.h"
#include "base/Text.h"
#include "executor/Views.h"
#include "executor/handlers/Handlers.h"
#include "findings/MediaTypes.h"
#include "gateway/Addresses.h"
#include "policy/Gaps.h"
#include "policy/Shifts.h"

#include <QFileInfo>

namespace countersign::handle {
namespace {

std::vector<Problem> problemsWithPaths(const Ledger& ledger, const Policy& policy)
{
    const TenantRecord tenant = referenced(ledger.store().tenant(policy.tenant));
    std::vector<Problem> problems;
    const auto check = [&](const QString& path, qint64 line, const QString& key) {
        if (const auto granted = path.isEmpty() ? path : grantedPath(ledger.home(), tenant, path); !granted)
            problems.push_back({line, key, "cannot be used: " + granted.error().message});
    };
    for (const InputRule& input : policy.inputs)
        check(input.source, input.sourceLine, "inputs." + input.name + ".source");
    for (const EffectRule& effect : policy.effects)
        check(effect.path, effect.toLine, "effects." + effect.name + ".to");
    return problems;
}

/// What would stop a valid policy from working today. People and folders may come later, so none is an error.
QStringList warningsFor(const Store& store, const Policy& policy)
{
    QStringList members;
    qint64 analysts = 0;
    for (const Principal& principal : store.activePrincipals()) {
        if (principal.tenants().contains(policy.tenant))
            members.append(principal.name);
        analysts += principal.holds(Role::Analyst, policy.tenant) ? 1 : 0;
    }

    QStringList warnings;
    QStringList named = policy.requesters + policy.reviewers;
    for (const EffectRule& effect : policy.effects) {
        named += effect.approvers;
        if (!effect.path.isEmpty() && !QFileInfo::exists(effect.path))
            warnings.append(QString("%1 does not exist, so deliveries to it will fail.").arg(effect.path));
        if (!effect.secret.isEmpty() && !store.openSecret(policy.tenant, effect.secret))
            warnings.append(QString("The secret \"%1\" is not set, so deliveries to \"%2\" will fail.")
                                .arg(effect.secret, effect.name));
        if (effect.approvals > analysts)
            warnings.append(
                QString("\"%1\" needs more approvals than %2 has analysts.").arg(effect.name, policy.tenant));
    }
    named.removeDuplicates();
    for (const QString& name : std::as_const(named)) {
        if (!members.contains(name))
            warnings.append(QString("%1 has no person or agent \"%2\".").arg(policy.tenant, name));
    }
    const std::vector<SecretRecord> secrets = store.secrets(policy.tenant);
    for (const CredentialRule& credential : policy.network.credentials) {
        if (std::ranges::count(secrets, credential.secret, &SecretRecord::name) == 0)
            warnings.append(QString("The secret \"%1\" is not set, so %2 will be refused.")
                                .arg(credential.secret, credential.rule.text()));
    }
    for (const QString& rule : policy.network.texts()) {
        const auto url = Url::parse(rule.section(' ', 1));
        if (url && !url->address().isEmpty() && !pinAddresses(*url, {policy.network}, {}, {}))
            warnings.append(
                QString("%1 will be refused until network.private lists its address and port.").arg(rule));
    }
    const QStringList usual = usualTypes();
    for (const ArtifactRule& rule : policy.artifacts) {
        if (const QString& type = rule.content.type; !type.isEmpty() && !usual.contains(type))
            warnings.append(QString("%1 is an unusual type, and a file of any other is quarantined. The "
                                    "nearest usual one is %2.")
                                .arg(type, nearest(type, usual)));
    }
    if (policy.requesters.isEmpty())
        warnings.append("Nobody can use it until identity.requesters lists them.");
    if (policy.execution.tools.isEmpty() && !policy.inputs.empty())
        warnings.append("It has inputs, but no code can run until execution.tools lists \"code\".");
    return warnings;
}

QJsonObject inForce(const Request& request, const PolicyRecord& record)
{
    QJsonObject json = view::policy(request.ledger(), request.caller, record);
    json["warnings"] = toJsonArray(warningsFor(request.store(), request.ledger().parsed(record)));
    return json;
}

/// Those that have been handed in and could still be spent.
qint64 countLiveApprovals(const Request& request, const Policy& policy)
{
    qint64 count = 0;
    for (const DeliveryState state : {DeliveryState::Waiting, DeliveryState::Failed}) {
        for (const DeliveryRecord& delivery : request.store().deliveriesIn(state)) {
            if (delivery.tenant == policy.tenant && (state == DeliveryState::Waiting || delivery.isUnsent)
                && referenced(request.store().artifact(delivery.artifact)).policy == policy.name)
                count += std::ssize(request.executor.dispatcher.approvalsOf(delivery));
        }
    }
    return count;
}

} // namespace

Reply applyPolicy(const Request& request)
{
    const SignedChange change = TRY(SignedChange::of(request, Action::ApplyPolicy));
    const QString source = QString::fromUtf8(change.document);
    if (change.document.size() > kMaxPolicyBytes || source.toUtf8() != change.document)
        return fail(ErrorCode::PolicyInvalid, "The policy is too large, or is not UTF-8.");
    const Policy policy = TRY(Policy::parse(source));
    if (policy.tenant != change.tenant())
        return fail(ErrorCode::ApprovalPayload,
                    "The policy is for a tenant other than the one that was signed.");
    TRY(requireRole(request.caller, Role::Admin, policy.tenant));
    Ledger& ledger = request.ledger();
    TRY(refuseIfAny(problemsWithPaths(ledger, policy)));

    const auto previous = request.store().currentPolicy(policy.tenant, policy.name);
    if (previous && previous->source == source)
        return inForce(request, *previous);

    if (request.header.contains("base") && request.number("base") != (previous ? previous->version : 0))
        return fail(
            ErrorCode::Conflict,
            previous ? QString("%1 has applied version %2 of %3 since this edit began. Nothing was changed.")
                           .arg(previous->author, QString::number(previous->version), policy.name)
                     : "The version that was edited does not exist.");

    const PolicyRecord record{policy.tenant,
                              policy.name,
                              previous ? previous->version + 1 : 1,
                              source,
                              PolicyRecord::newEpoch(),
                              request.caller.name,
                              ledger.now()};
    QStringList gaps;
    for (const Gap& gap : gapsOf(policy))
        gaps.append(gap.code);
    change.commit(ledger, "policy.applied",
                  {{"policy", record.name},
                   {"version", record.version},
                   {"gaps", toJsonArray(gaps)},
                   {"gaps_acknowledged", request.header["acknowledged"].toBool()}},
                  [&](Store::Writer& writer) {
                      writer.add(record);
                      for (ArtifactRecord artifact :
                           request.store().candidatesUnder(record.tenant, record.name)) {
                          artifact.state = ArtifactState::Checking;
                          writer.put(artifact);
                      }
                  });
    request.executor.runner.reviewRunning();
    request.executor.dispatcher.reviewUnsent();
    request.executor.checker.checkPending();
    return inForce(request, record);
}

Reply listPolicies(const Request& request)
{
    QJsonArray items;
    for (const QString& tenant : request.caller.tenants()) {
        for (const PolicyRecord& record : request.store().currentPolicies(tenant)) {
            if (request.caller.key
                || request.ledger().parsed(record).requesters.contains(request.caller.name))
                items.append(view::policy(request.ledger(), request.caller, record));
        }
    }
    return QJsonObject{{"items", items}};
}

Reply getPolicy(const Request& request)
{
    PolicyRecord record
        = TRY(findPolicy(request.ledger(), request.caller, request.text("name"), request.text("tenant")));
    if (const qint64 version = request.number("version"); version != 0) {
        const auto earlier = request.store().policy(record.tenant, record.name, version);
        if (!earlier)
            return noSuch("version", QString::number(version));
        record = *earlier;
    }
    QJsonObject json = view::policy(request.ledger(), request.caller, record);
    json["text"] = record.source;
    return json;
}

Reply getPolicyHistory(const Request& request)
{
    constexpr qint64 kVersionsPerPage = 50;
    const PolicyRecord current
        = TRY(findPolicy(request.ledger(), request.caller, request.text("name"), request.text("tenant")));
    const auto versions = request.store().policyHistory(
        current.tenant, current.name, request.header["after"].toInteger(current.version + 1),
        kVersionsPerPage + 1);
    QJsonArray items;
    for (qsizetype at = 0; at < std::min<qsizetype>(std::ssize(versions), kVersionsPerPage); ++at) {
        const PolicyRecord& record = versions[at];
        const Policy before
            = at + 1 < std::ssize(versions) ? request.ledger().parsed(versions[at + 1]) : Policy();
        items.append(
            QJsonObject{{"version", record.version},
                        {"author", record.author},
                        {"applied", formatTime(record.created)},
                        {"sha256", record.digest().hex()},
                        {"shifts", toJsonArray(shiftsBetween(before, request.ledger().parsed(record)))}});
    }
    QJsonObject page{{"items", items}};
    if (std::ssize(versions) > kVersionsPerPage)
        page["next"] = versions[kVersionsPerPage - 1].version;
    return page;
}

Reply previewPolicy(const Request& request)
{
    const QString source = QString::fromUtf8(request.body);
    const Policy draft = TRY(Policy::parse(source));
    TRY(requireRole(request.caller, Role::Admin, draft.tenant));

    const auto current = request.store().currentPolicy(draft.tenant, draft.name);
    const PolicyRecord before = current.value_or(PolicyRecord());
    const bool changes = before.source != source;
    return QJsonObject{
        {"name", draft.name},
        {"tenant", draft.tenant},
        {"base", before.version},
        {"author", before.author},
        {"unchanged", !changes},
        {"problems", toJsonArray(problemsWithPaths(request.ledger(), draft))},
        {"changes", toJsonArray(changedLines(before.source, source))},
        {"shifts", toJsonArray(shiftsBetween(current ? request.ledger().parsed(before) : Policy(), draft))},
        {"voided", changes ? countLiveApprovals(request, draft) : 0},
        {"rechecked", changes ? request.store().countCandidates(draft.tenant, draft.name) : 0},
        {"gaps", toJsonArray(gapsOf(draft))},
        {"warnings", toJsonArray(warningsFor(request.store(), draft))}};
}

} // namespace countersign::handle
