#include "executor/access/DisplayNames.h"

#include "api/Names.h"

namespace countersign {
namespace {

/// Whether it looks like this name of anyone but `account`, who is enrolled or invited.
bool looksLikeAnother(const CachedStore& store, const QString& account, const QString& name,
                      QString NamedAccount::* theirs)
{
    std::vector<NamedAccount> all = store.namedAccounts();
    for (const InvitationRecord& invitation : store.invitations()) {
        if (invitation.expires > store.now())
            all.push_back({invitation.name, invitation.displayName});
    }
    return std::ranges::any_of(all, [&, likeness = likenessOf(name)](const NamedAccount& other) {
        return other.name != account && !(other.*theirs).isEmpty() && likenessOf(other.*theirs) == likeness;
    });
}

Failure tooAlike(const QString& name)
{
    return fail(
        ErrorCode::Conflict,
        QString("%1 is, or looks like, someone else's name. Choose one that tells them apart.").arg(name));
}

} // namespace

Result<QString> freeDisplayName(const CachedStore& store, const QString& account, const QString& wanted)
{
    QString name = TRY(parseDisplayName(wanted));
    if (!name.isEmpty()
        && (looksLikeAnother(store, account, name, &NamedAccount::name)
            || looksLikeAnother(store, account, name, &NamedAccount::displayName)))
        return tooAlike(name);
    return name;
}

Result<> checkPosesAsNobody(const CachedStore& store, const QString& account)
{
    if (looksLikeAnother(store, account, account, &NamedAccount::displayName))
        return tooAlike(account);
    return {};
}

QJsonObject withDisplayName(QJsonObject details, const QString& displayName)
{
    if (!displayName.isEmpty())
        details["display_name"] = displayName;
    return details;
}

} // namespace countersign
