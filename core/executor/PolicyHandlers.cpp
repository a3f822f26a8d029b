#include "base/Json.h"
#include "executor/Handlers.h"
#include "executor/Views.h"
#include "policy/Gaps.h"

namespace countersign::handle {
namespace {

constexpr qsizetype kEpochBytes = 16;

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
        check(effect.folder, effect.toLine);
    if (!problems.isEmpty())
        return fail(ErrorCode::PolicyInvalid, problems.join('\n'));
    return {};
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
        return view::policy(ledger, request.caller, *previous);

    const PolicyRecord record{policy.tenant,
                              policy.name,
                              previous ? previous->version + 1 : 1,
                              source,
                              randomBytes(kEpochBytes).toHex(),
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
    request.executor.dispatcher.reviewWaiting();
    request.executor.checker.checkPending();
    return view::policy(ledger, request.caller, record);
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
