// The store's answers about tenants, their people, their policies and pauses.

#include "store/Rows.h"
#include "store/Store.h"

namespace countersign {

std::optional<TenantRecord> Store::tenant(const QString& name) const
{
    return m_database.first<TenantRecord>("SELECT * FROM tenants WHERE id = ?", {name});
}

std::vector<TenantRecord> Store::tenants() const
{
    return m_database.all<TenantRecord>("SELECT * FROM tenants ORDER BY id");
}

qint64 Store::bytesStoredBy(const QString& tenant) const
{
    const auto rows = m_database.select("SELECT bytes FROM usage WHERE tenant = ?", {tenant});
    return rows.empty() ? 0 : column<qint64>(rows.front(), "bytes");
}

std::vector<InvitationRecord> Store::invitations() const
{
    return m_database.all<InvitationRecord>("SELECT * FROM invitations ORDER BY name, id");
}

std::optional<InvitationRecord> Store::invitationWithCredential(const QString& credential) const
{
    return m_database.first<InvitationRecord>("SELECT * FROM invitations WHERE credential = ?", {credential});
}

std::optional<Principal> Store::principal(const QString& id) const
{
    return m_database.first<Principal>("SELECT * FROM principals WHERE id = ?", {id});
}

std::optional<Principal> Store::principalWithCredential(const QString& credential) const
{
    return m_database.first<Principal>("SELECT * FROM principals WHERE credential = ? ORDER BY created DESC",
                                       {credential});
}

std::vector<Principal> Store::activePrincipals() const
{
    if (!m_activePrincipals)
        m_activePrincipals
            = m_database.all<Principal>("SELECT * FROM principals WHERE grants <> '[]' ORDER BY name");
    return *m_activePrincipals;
}

std::vector<Principal> Store::activePrincipalsNamed(const QString& name) const
{
    return m_database.all<Principal>("SELECT * FROM principals WHERE grants <> '[]' AND name = ?", {name});
}

std::optional<PolicyRecord> Store::currentPolicy(const QString& tenant, const QString& name) const
{
    return m_database.first<PolicyRecord>(
        "SELECT * FROM policies WHERE tenant = ? AND name = ? ORDER BY version DESC", {tenant, name});
}

std::optional<PolicyRecord> Store::policy(const QString& tenant, const QString& name, qint64 version) const
{
    return m_database.first<PolicyRecord>(
        "SELECT * FROM policies WHERE tenant = ? AND name = ? AND version = ?", {tenant, name, version});
}

std::vector<PolicyRecord> Store::currentPolicies(const QString& tenant) const
{
    return m_database.all<PolicyRecord>(
        "SELECT p.* FROM (SELECT name, max(version) AS latest FROM policies WHERE tenant = ? GROUP BY name) "
        "AS n "
        "CROSS JOIN policies p ON p.tenant = ? AND p.name = n.name AND p.version = n.latest ORDER BY n.name",
        {tenant, tenant});
}

std::vector<PolicyRecord> Store::policyHistory(const QString& tenant, const QString& name, qint64 version,
                                               qint64 count) const
{
    return m_database.all<PolicyRecord>(
        "SELECT * FROM policies WHERE tenant = ? AND name = ? AND version < ? ORDER BY version DESC LIMIT ?",
        {tenant, name, version, count});
}

std::vector<PauseRecord> Store::pauses() const
{
    return m_database.all<PauseRecord>("SELECT * FROM pauses ORDER BY id");
}

std::vector<PolicyRecord> Store::policiesUnder(const PauseRecord& pause) const
{
    std::vector<PolicyRecord> covered;
    for (const TenantRecord& tenant : tenants())
        std::ranges::copy_if(
            currentPolicies(tenant.name), std::back_inserter(covered),
            [&](const PolicyRecord& policy) { return pause.covers(policy.tenant, policy.name); });
    return covered;
}

} // namespace countersign
