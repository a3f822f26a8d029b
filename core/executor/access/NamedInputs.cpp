#include "executor/access/NamedInputs.h"

namespace countersign {

namespace {

/// How closely an input lays claim to a file. A closer claim beats a looser one, and equals share.
using Claim = qsizetype;
constexpr Claim kNoClaim = -1;
constexpr Claim kClaimToAnyFolder = 0;

Result<Claim> claimByFolders(const PathJudge& judge, const QStringList& folders, const PathFacts& file)
{
    Claim closest = kNoClaim;
    for (const QString& folder : folders) {
        if (const QString real = TRY(judge.lookOrRecall(folder)).resolved; liesWithin(file.resolved, real))
            closest = std::max(closest, real.size());
    }
    return closest;
}

/// A confidential input that does not say where its files are could be any of the tenant's.
Result<Claim> claimOf(const PathJudge& judge, const Policy& policy, const InputRule& input, bool isSamePolicy,
                      const PathFacts& file)
{
    if (input.folders)
        return claimByFolders(judge, *input.folders, file);
    const bool isConfidential = !input.confidential.isEmpty()
                                || (!isSamePolicy && policy.classification == Classification::Confidential);
    return isConfidential && input.source.isEmpty() ? kClaimToAnyFolder : kNoClaim;
}

Result<bool> isSourceOrDestinationOf(const PathJudge& judge, const Policy& policy, const PathFacts& file)
{
    for (const InputRule& input : policy.inputs) {
        if (!input.source.isEmpty() && file.exists
            && TRY(judge.lookOrRecall(input.source)).identity == file.identity)
            return true;
    }
    for (const EffectRule& effect : policy.effects) {
        if (!effect.path.isEmpty()
            && liesWithin(file.resolved, TRY(judge.lookOrRecall(effect.path)).resolved))
            return true;
    }
    return false;
}

Result<> checkUnclaimed(const PathJudge& judge, const InputOrder& order, const InputRule& rule,
                        const PathFacts& file, Claim own)
{
    for (const Policy& policy : order.tenantPolicies) {
        if (TRY(isSourceOrDestinationOf(judge, policy, file)))
            return fail(ErrorCode::TaskNotPermitted,
                        "it is a policy's own source or destination, which no request can name.");
        const bool isSamePolicy = policy.name == order.terms.name;
        for (const InputRule& input : policy.inputs) {
            const Claim other = isSamePolicy && input.name == rule.name
                                    ? kNoClaim
                                    : TRY(claimOf(judge, policy, input, isSamePolicy, file));
            if (other > own)
                return fail(
                    ErrorCode::TaskNotPermitted,
                    other == kClaimToAnyFolder
                        ? "a confidential input of this tenant's does not list its folders, so this could be "
                          "one of its "
                          "files. Send the content instead, or ask an administrator to give that input its "
                          "folders."
                        : "it lies in the folders of another input, and can be named only for that one.");
        }
    }
    return {};
}

} // namespace

Failure notNameable(const InputOrder& order, const InputRule& rule)
{
    const QStringList folders
        = order.tenant.folders.isEmpty() ? QStringList() : rule.folders.value_or(order.tenant.folders);
    if (!folders.isEmpty())
        return fail(ErrorCode::TaskNotPermitted,
                    "give the full path of a file in: " + folders.join(", ") + '.');
    return fail(
        ErrorCode::TaskNotPermitted,
        QString("no folder is %1, so no path can be read. Send its content instead.")
            .arg(order.tenant.folders.isEmpty() ? "granted to this tenant" : "listed for it in the policy"));
}

Result<> checkMayName(const PathJudge& judge, const InputOrder& order, const InputRule& rule,
                      const PathFacts& file)
{
    if (order.tenant.folders.isEmpty() || !judge.checkGranted(order.tenant, file.resolved, file))
        return notNameable(order, rule);
    const Claim own = TRY(claimByFolders(judge, rule.folders.value_or(QStringList()), file));
    if (rule.folders && own == kNoClaim)
        return notNameable(order, rule);
    return checkUnclaimed(judge, order, rule, file, own).map_error([](const Error& error) {
        // It would name another policy's folder.
        return error.code == ErrorCode::LimitTime
                   ? Error{error.code,
                           "one of the tenant's folders does not answer, so no path can be cleared."}
                   : error;
    });
}

} // namespace countersign
