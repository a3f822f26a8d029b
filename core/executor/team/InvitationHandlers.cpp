#include "base/Ids.h"
#include "base/Json.h"
#include "base/Units.h"
#include "executor/access/DisplayNames.h"
#include "executor/access/Enrolment.h"
#include "executor/access/Views.h"
#include "executor/handlers/Handlers.h"

namespace countersign::handle {

namespace {

constexpr Duration kLongestInvitation = 30 * 24h;

InvitationView describeInvitation(const InvitationRecord& invitation)
{
    InvitationView shown{
        invitation.id,     invitation.name, invitation.tenant, invitation.roles, !invitation.oldKey.isEmpty(),
        invitation.expires};
    if (!invitation.displayName.isEmpty())
        shown.displayName = invitation.displayName;
    return shown;
}

QJsonObject detailsOf(const InvitationRecord& invitation)
{
    return withDisplayName({{"invitation", invitation.id},
                            {"person", invitation.name},
                            {"roles", toJsonArray(invitation.roles)}},
                           invitation.displayName);
}

/// Whoever owns the store needs nobody's leave.
Principal ownerOfMachine()
{
    return {.grants = {{.role = Role::Operator}}};
}

Result<InvitationRecord> draftInvitation(const Request& request, const InvitationTerms& wanted,
                                         const QString& tenant)
{
    if (!request.executor.team)
        return fail(ErrorCode::Usage,
                    "Only a team's executor takes invitations. Here, add the person instead.");
    TRY(checkName(wanted.name, "a person"));
    const qint64 seconds = wanted.seconds;
    if (seconds < 1 || seconds > kLongestInvitation / 1s)
        return fail(ErrorCode::Usage,
                    QString("An invitation can last %1 at most.").arg(describeDuration(kLongestInvitation)));
    const QString credential = credentialOfSecret(TRY(PublicKey::fromPem(wanted.publicKeyPem)));
    if (request.store().invitationWithCredential(credential))
        return fail(ErrorCode::Conflict, "That invitation exists already.");
    const Time now = request.store().now();
    return InvitationRecord{.id = newId("invitation"),
                            .tenant = tenant,
                            .name = wanted.name,

                            .credential = credential,
                            .created = now,
                            .expires = now + 1s * seconds};
}

/// It takes the place of any earlier one for that person in that tenant.
Store::Change recordingOf(const Request& request, const InvitationRecord& invitation)
{
    return [&](Store::Writer& writer) {
        for (const InvitationRecord& other : request.store().invitations()) {
            if (other.expires <= invitation.created
                || (other.name == invitation.name && other.tenant == invitation.tenant))
                writer.remove(other);
        }
        writer.add(invitation);
    };
}

InvitationView answerWith(const Request& request, const InvitationRecord& invitation)
{
    InvitationView shown = describeInvitation(invitation);
    shown.address = referenced(request.executor.team).address.text();
    return shown;
}

Result<PrincipalView> enrolNewcomer(const Request& request, const InvitationRecord& invitation,
                                    const Principal& sponsor, const PublicKey& key)
{
    CachedStore& store = request.store();
    const auto grants = TRY(grantsToGive(store, sponsor, invitation.tenant, invitation.roles));
    const Principal person = TRY(personWith(store, invitation.name, key, grants, invitation.displayName));
    QJsonObject details = detailsOf(invitation);
    details["key"] = person.credential;
    store.commit({"person.added", invitation.tenant, sponsor.name, details}, [&](Store::Writer& writer) {
        writer.put(person);
        writer.remove(invitation);
    });
    return view::self(person);
}

Result<PrincipalView> enrolNewKey(const Request& request, const InvitationRecord& invitation,
                                  const Principal& sponsor, const PublicKey& key)
{
    const Principal owner = TRY(keyOwnerFor(request.store(), sponsor, invitation.name));
    if (owner.credential != invitation.oldKey)
        return fail(ErrorCode::Conflict,
                    "The key that this invitation was to replace has been replaced already.");
    const KeyChange replaced = TRY(KeyChange::of(request.store(), owner, key));
    QJsonObject details = replaced.details();
    details["invitation"] = invitation.id;
    request.store().commit({"person.key_replaced", invitation.tenant, sponsor.name, details},
                           [&](Store::Writer& writer) {
                               replaced.writeTo(writer);
                               writer.remove(invitation);
                           });
    logInOtherTenants(request.store(), replaced.person,
                      {"person.key_replaced", invitation.tenant, sponsor.name, replaced.details()});
    request.executor.dispatcher.reviewUnsent();
    return view::self(replaced.person);
}

} // namespace

Result<InvitationView> invite(const Request& request, const Signed<Invite>& change)
{
    TRY(checkManagesPeople(request.store(), request.caller, change.tenant()));
    InvitationRecord invitation = TRY(draftInvitation(request, change, change.tenant()));
    invitation.inviter = request.caller.credential;
    if (change.replacesKey) {
        const Principal owner = TRY(keyOwnerFor(request.store(), request.caller, invitation.name));
        if (!invitation.tenant.isEmpty() && !owner.tenants().contains(invitation.tenant))
            return noSuch("person", invitation.name);
        invitation.oldKey = owner.credential;
    } else {
        invitation.roles = change.roles;
        TRY(grantsToGive(request.store(), request.caller, invitation.tenant, invitation.roles));
        if (!request.store().activePrincipalsNamed(invitation.name).empty())
            return nameTaken(invitation.name);
        TRY(checkPosesAsNobody(request.store(), invitation.name));
        invitation.displayName
            = TRY(freeDisplayName(request.store(), invitation.name, orEmpty(change.displayName)));
    }
    change.commit(request.store(), "invitation.issued", detailsOf(invitation),
                  recordingOf(request, invitation));
    return answerWith(request, invitation);
}

Result<InvitationView> inviteOperator(const Request& request, const InviteOperator& asked)
{
    const Store& store = request.store();
    InvitationRecord invitation = TRY(draftInvitation(request, asked, asked.tenant));
    const bool isFirst = store.activePrincipals().empty();
    if (isFirst) {
        if (invitation.tenant.isEmpty() && !store.tenants().empty())
            invitation.tenant = store.tenants().front().name;
        TRY(checkName(invitation.tenant, "a tenant"));
        invitation.roles = QStringList{"analyst", "security", "admin", "support", "operator"};
    } else {
        const Principal owner = TRY(keyOwnerFor(store, ownerOfMachine(), invitation.name));
        if (!owner.isOperator())
            return fail(ErrorCode::Usage,
                        QString("%1 is not an operator. An administrator can invite them.").arg(owner.name));
        invitation.tenant.clear();
        invitation.oldKey = owner.credential;
    }
    request.store().commit({"invitation.issued", invitation.tenant, {}, detailsOf(invitation)},
                           [&](Store::Writer& writer) {
                               // There is one first person, so a name that was mistyped must not stay open.
                               for (const InvitationRecord& earlier :
                                    isFirst ? store.invitations() : std::vector<InvitationRecord>())
                                   writer.remove(earlier);
                               if (isFirst && !store.tenant(invitation.tenant))
                                   writer.put(TenantRecord{invitation.tenant});
                               recordingOf(request, invitation)(writer);
                           });
    return answerWith(request, invitation);
}

Result<ListPage<InvitationView>> listInvitations(const Request& request, const ListInvitations&)
{
    ListInvitations::Reply page;
    for (const InvitationRecord& invitation : request.store().invitations()) {
        if (invitation.expires > request.store().now()
            && (request.caller.isOperator() || request.caller.holds(Role::Admin, invitation.tenant)))
            page.items.push_back(describeInvitation(invitation));
    }
    return page;
}

Result<InvitationView> withdrawInvitation(const Request& request, const Signed<WithdrawInvitation>& change)
{
    TRY(change.tenant().isEmpty() ? requireRole(request.caller, Role::Operator, {})
                                  : checkManagesPeople(request.store(), request.caller, change.tenant()));
    const QString& name = change.name;
    for (const InvitationRecord& invitation : request.store().invitations()) {
        if (invitation.name != name || invitation.tenant != change.tenant())
            continue;
        change.commit(request.store(), "invitation.withdrawn", detailsOf(invitation),
                      [&](Store::Writer& writer) { writer.remove(invitation); });
        return describeInvitation(invitation);
    }
    return noSuch("invitation for", name);
}

Result<PrincipalView> join(const Request& request, const Join& asked)
{
    const LoginContext context = TRY(request.takeLoginContext());
    const Failure refusal
        = fail(ErrorCode::LoginFailed, "This invitation has been used, has expired or was withdrawn, or was "
                                       "not copied whole. Ask for another.");
    const auto secret = PublicKey::fromPem(asked.invitationPem);
    const auto key = PublicKey::fromPem(asked.publicKeyPem);
    if (!secret || !key || !secret->verifies(context.joinMessage(*key), asked.invitationSignature)
        || !key->verifies(context.joinMessage(*key), asked.signature))
        return refusal;
    const auto invitation = request.store().invitationWithCredential(credentialOfSecret(*secret));
    if (!invitation || invitation->expires <= request.store().now() || invitation->name != asked.person)
        return refusal;

    // It is worth only what its inviter could grant today, with the key that they signed it with.
    const Principal sponsor = invitation->inviter.isEmpty()
                                  ? ownerOfMachine()
                                  : referenced(request.store().principalWithCredential(invitation->inviter));
    Result<PrincipalView> joined = invitation->oldKey.isEmpty()
                                       ? enrolNewcomer(request, *invitation, sponsor, *key)
                                       : enrolNewKey(request, *invitation, sponsor, *key);
    return joined || joined.error().code == ErrorCode::Conflict ? joined : refusal;
}

} // namespace countersign::handle
