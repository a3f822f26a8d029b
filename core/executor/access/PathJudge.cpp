#include "executor/access/PathJudge.h"

#include <QDir>

namespace countersign {

bool liesWithin(const QString& path, const QString& folder)
{
    return path == folder || path.startsWith(folder.endsWith('/') ? folder : folder + '/');
}

PathJudge::PathJudge(Outbound& outbound, Home home, std::stop_token stop)
    : m_outbound(outbound)
    , m_home(std::move(home))
    , m_stop(std::move(stop))
{
}

Result<PathFacts> PathJudge::look(const QString& path, const QStringList& names) const
{
    return m_outbound.look({path, names}, m_stop);
}

Result<PathFacts> PathJudge::lookOrRecall(const QString& path) const
{
    return look(path).or_else([&](const Error& error) -> Result<PathFacts> {
        if (auto seen = m_outbound.recall(path); seen && error.code == ErrorCode::LimitTime)
            return *seen;
        return Failure(error);
    });
}

Result<> PathJudge::checkOutsideHome(const QString& path, const PathFacts& facts) const
{
    if (liesWithin(facts.resolved, QDir(m_home.path()).canonicalPath()))
        return fail(ErrorCode::PolicyInvalid, path + " is inside Countersign's own home.");
    if (facts.isInCopyOfHome)
        return fail(ErrorCode::PolicyInvalid, path + " is inside a copy of Countersign's home.");
    return {};
}

Result<> PathJudge::checkGranted(const TenantRecord& tenant, const QString& path,
                                 const PathFacts& facts) const
{
    TRY(checkOutsideHome(path, facts));
    const bool isTeams = m_home.isTeams();
    if (tenant.folders.isEmpty() && isTeams)
        return fail(ErrorCode::PolicyInvalid, QString("No folder is granted to %1. The operator can grant "
                                                      "one: countersign tenant set %1 --folder DIR")
                                                  .arg(tenant.name));
    const auto holdsIt = [&](const QString& folder) { return liesWithin(facts.resolved, folder); };
    // A team's were resolved as they were granted, so a link that takes the place of one leads nowhere.
    const auto leadsToIt = [&](const QString& folder) {
        return !isTeams && look(folder).map(&PathFacts::resolved).map(holdsIt).value_or(false);
    };
    if (tenant.folders.isEmpty() || std::ranges::any_of(tenant.folders, holdsIt)
        || std::ranges::any_of(tenant.folders, leadsToIt))
        return {};
    return fail(ErrorCode::PolicyInvalid,
                QString("%1 is outside the folders granted to %2.").arg(path, tenant.name));
}

Result<> PathJudge::checkGrantable(const TeamSettings& team, const QString& resolvedFolder) const
{
    for (const QString& own :
         QStringList{team.keyFile, team.backups, QDir::homePath(), "/proc", "/sys", "/dev", "/run"}) {
        const QString real = look(own).map(&PathFacts::resolved).value_or(own);
        if (liesWithin(real, resolvedFolder) || liesWithin(resolvedFolder, real))
            return fail(ErrorCode::Usage,
                        QString("%1 cannot be granted, since it would open up %2.").arg(resolvedFolder, own));
    }
    return {};
}

} // namespace countersign
