#pragma once

#include "executor/team/TeamSettings.h"
#include "outbound/Outbound.h"
#include "store/Records.h"

namespace countersign {

bool liesWithin(const QString& path, const QString& folder);

/// Judges the paths that people and policies name, by where they really lead. Slow, so never on the main
/// thread.
class PathJudge {
public:
    PathJudge(Outbound& outbound, Home home, std::stop_token stop);

    Result<PathFacts> look(const QString& path, const QStringList& names = {}) const;
    /// For a place that is only to be kept clear of. While it does not answer, it is where it was last seen.
    Result<PathFacts> lookOrRecall(const QString& path) const;

    /// Each of these is given a path as it was named, and what it turned out to be.
    Result<> checkOutsideHome(const QString& path, const PathFacts& facts) const;
    /// Whether it also lies where the tenant's policies may read and deliver.
    Result<> checkGranted(const TenantRecord& tenant, const QString& path, const PathFacts& facts) const;
    /// Not even the operator may reach, by way of a policy, what a team's executor keeps to itself.
    Result<> checkGrantable(const TeamSettings& team, const QString& resolvedFolder) const;

private:
    Outbound& m_outbound;
    Home m_home;
    std::stop_token m_stop;
};

} // namespace countersign
