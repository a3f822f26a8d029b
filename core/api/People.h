#pragma once

#include "api/Request.h"
#include "crypto/SecurityKey.h"
#include "decision/Statement.h"

namespace countersign {

// People, agents, tenants and secrets.

struct Grant {
    QString tenant; ///< Empty for the operator, whose role spans the installation.
    Role role = Role::Agent;
    Time since;

    bool operator==(const Grant&) const = default;
};
DESCRIBE(Grant, tenant, role, since)

/// A person or an agent, with the roles that the viewer may know of.
struct PrincipalView {
    QString id;
    QString name;
    std::vector<Role> roles;
    std::vector<Grant> grants;
    // An agent has neither.
    std::optional<QString> publicKeyPem;
    std::optional<QString> fingerprint;
    std::optional<QString> displayName;
    std::optional<SecurityKey> securityKey;

    bool holds(Role role) const { return std::ranges::count(roles, role) > 0; }
    QStringList tenants() const;
    bool operator==(const PrincipalView&) const = default;
};
DESCRIBE(PrincipalView, id, name, roles, grants, publicKeyPem, fingerprint, displayName, securityKey)

/// The caller as they stand now.
struct GetProfile {
    static constexpr const char* kName = "profile.get";
    using Reply = PrincipalView;
};
DESCRIBE(GetProfile)

/// Those in which the grants give a role, each once.
QStringList tenantsOf(const std::vector<Grant>& grants);

struct ListPrincipals {
    static constexpr const char* kName = "principal.list";
    using Reply = ListPage<PrincipalView>;
    std::optional<bool> agents; ///< Only those, or only people.
};
DESCRIBE(ListPrincipals, agents)

struct AddPerson {
    static constexpr Action kAction = Action::AddPerson;
    using Reply = PrincipalView;
    QString name;
    QStringList roles;
    QString publicKeyPem;
    std::optional<QString> displayName;
};
DESCRIBE(AddPerson, name, roles, publicKeyPem, displayName)

/// With no tenant, from the whole installation.
struct RemovePerson {
    static constexpr Action kAction = Action::RemovePerson;
    using Reply = PrincipalView;
    QString name;
    QStringList roles; ///< With none, all that they have.
};
DESCRIBE(RemovePerson, name, roles)

struct ReplaceKey {
    static constexpr Action kAction = Action::ReplaceKey;
    using Reply = PrincipalView;
    QString name;
    QString publicKeyPem;
};
DESCRIBE(ReplaceKey, name, publicKeyPem)

/// Enrols, replaces or, with no key, removes the FIDO2 key whose touch shows that a person was there.
struct SetSecurityKey {
    static constexpr Action kAction = Action::SetSecurityKey;
    using Reply = PrincipalView;
    QString name;
    std::optional<SecurityKey> key;
};
DESCRIBE(SetSecurityKey, name, key)

struct NewAgent {
    QString name;
    QString tenant;
    QString token;
};
DESCRIBE(NewAgent, name, tenant, token)

struct AddAgent {
    static constexpr Action kAction = Action::AddAgent;
    using Reply = NewAgent;
    QString name;
};
DESCRIBE(AddAgent, name)

struct RemoveAgent {
    static constexpr Action kAction = Action::RemoveAgent;
    using Reply = PrincipalView;
    QString name;
};
DESCRIBE(RemoveAgent, name)

struct InvitationView {
    QString id;
    QString name;
    QString tenant;
    QStringList roles;
    bool replacesKey = false;
    Time expires;
    std::optional<QString> address; ///< The executor's, in one that has just been issued.
    std::optional<QString> displayName;
};
DESCRIBE(InvitationView, id, name, tenant, roles, replacesKey, expires, address, displayName)

/// The secret is made by the inviter's client. The executor learns only the key that follows from it.
struct InvitationTerms {
    QString name;
    qint64 seconds = 0;
    QString publicKeyPem;
};
DESCRIBE(InvitationTerms, name, seconds, publicKeyPem)

struct Invite : InvitationTerms {
    static constexpr Action kAction = Action::Invite;
    using Reply = InvitationView;
    QStringList roles;
    bool replacesKey = false;
    std::optional<QString> displayName; ///< A newcomer's.
};
DESCRIBE_DERIVED(Invite, InvitationTerms, roles, replacesKey, displayName)

struct InviteOperator : InvitationTerms {
    static constexpr const char* kName = "team.invite";
    using Reply = InvitationView;
    QString tenant;
};
DESCRIBE_DERIVED(InviteOperator, InvitationTerms, tenant)

struct ListInvitations {
    static constexpr const char* kName = "invitation.list";
    using Reply = ListPage<InvitationView>;
};
DESCRIBE(ListInvitations)

struct WithdrawInvitation {
    static constexpr Action kAction = Action::Uninvite;
    using Reply = InvitationView;
    QString name;
};
DESCRIBE(WithdrawInvitation, name)

struct TenantView {
    QString name;
    QStringList folders;
    qint64 maxCells = 0;
    qint64 maxBytes = 0;
    /// In answer to a change of its folders: the policies that name a source or destination outside them.
    std::optional<QStringList> brokenPolicies;

    QString key() const { return name; }
};
DESCRIBE(TenantView, name, folders, maxCells, maxBytes, brokenPolicies)

struct ListTenants {
    static constexpr const char* kName = "tenant.list";
    using Reply = ListPage<TenantView>;
};
DESCRIBE(ListTenants)

/// What is left out stays as it was. A quota of 0 is the installation's usual one.
struct TenantChange {
    std::optional<QStringList> folders;
    std::optional<qint64> maxCells;
    std::optional<qint64> maxBytes;
};
DESCRIBE(TenantChange, folders, maxCells, maxBytes)

struct AddTenant : TenantChange {
    static constexpr Action kAction = Action::AddTenant;
    using Reply = TenantView;
};
DESCRIBE_DERIVED(AddTenant, TenantChange)

struct SetTenant : TenantChange {
    static constexpr Action kAction = Action::SetTenant;
    using Reply = TenantView;
};
DESCRIBE_DERIVED(SetTenant, TenantChange)

struct SecretView {
    QString id;
    QString name;
    QString tenant;
    Time set;
    std::optional<bool>
        searchedFor; ///< Of one that has just been set: whether it is long enough to look for in files.
};
DESCRIBE(SecretView, id, name, tenant, set, searchedFor)

struct ListSecrets {
    static constexpr const char* kName = "secret.list";
    using Reply = ListPage<SecretView>;
};
DESCRIBE(ListSecrets)

/// It travels beside the signed change and not in it, since what is signed is kept in the clear.
struct SecretValue : Enveloped {
    QByteArray value;
};
DESCRIBE_DERIVED(SecretValue, Enveloped, value)

struct SetSecret {
    static constexpr Action kAction = Action::SetSecret;
    using Reply = SecretView;
    using Header = SecretValue;
    QString name;
};
DESCRIBE(SetSecret, name)

struct RemoveSecret {
    static constexpr Action kAction = Action::RemoveSecret;
    using Reply = SecretView;
    QString name;
};
DESCRIBE(RemoveSecret, name)

} // namespace countersign
