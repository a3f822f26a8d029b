#pragma once

#include "executor/CachedStore.h"
#include "executor/team/TeamSettings.h"

namespace countersign {

/// How much of the machine each tenant may use.
class Quotas {
public:
    Quotas(const CachedStore& store, const std::optional<TeamSettings>& team);

    /// The tenant, with the usual quotas where it has none of its own. 0 is no limit.
    TenantRecord inForce(const QString& tenant) const;

    Result<> checkCells(const QString& tenant, qint64 running) const;
    /// Files that are still on their way in count too.
    Result<> checkStorage(const QString& tenant, qint64 moreBytes = 0);
    void countUpload(const QString& tenant, const std::shared_ptr<Blobs::Draft>& draft);

private:
    const CachedStore& m_store;
    TenantRecord m_usual;
    QHash<QString, std::vector<std::weak_ptr<Blobs::Draft>>> m_uploads;
};

} // namespace countersign
