#include "base/Json.h"
#include "executor/Handlers.h"
#include "executor/Views.h"
#include "gateway/Addresses.h"
#include "policy/Gaps.h"

#include <QFileInfo>

namespace countersign::handle {
namespace {

Result<> checkPaths(const Ledger& ledger, const Policy& policy)
{
    const TenantRecord tenant = referenced(ledger.store().tenant(policy.tenant));
    QStringList problems;
    const auto check = [&](const QString& path, qint64 line) {
        if (const auto granted = path.isEmpty() ? path : grantedPath(ledger.home(), tenant, path); !granted)
            problems.append(QString("line %1: %2").arg(QString::number(line), granted.error().message));
    };
    for (const InputRule& input : policy.inputs)
        check(input.source, input.sourceLine);
    for (const EffectRule& effect : policy.effects)
        check(effect.path, effect.toLine);
    if (!problems.isEmpty())
        return fail(ErrorCode::PolicyInvalid, problems.join('\n'));
    return {};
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
    TRY(checkPaths(ledger, policy));

    const auto previous = request.store().currentPolicy(policy.tenant, policy.name);
    if (previous && previous->source == source)
        return inForce(request, *previous);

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
                  {{"policy", record.name}, {"version", record.version}, {"gaps", toJsonArray(gaps)}},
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

} // namespace countersign::handle
