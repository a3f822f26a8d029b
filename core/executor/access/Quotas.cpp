#include "executor/access/Quotas.h"

#include "base/Units.h"

namespace countersign {

Quotas::Quotas(const CachedStore& store, const std::optional<TeamSettings>& team)
    : m_store(store)
    , m_usual{.maxCells = team ? team->limits.cells : 0, .maxBytes = team ? team->limits.storage : 0}
{
}

TenantRecord Quotas::inForce(const QString& tenant) const
{
    TenantRecord record = referenced(m_store.tenant(tenant));
    record.maxCells = record.maxCells > 0 ? record.maxCells : m_usual.maxCells;
    record.maxBytes = record.maxBytes > 0 ? record.maxBytes : m_usual.maxBytes;
    return record;
}

Result<> Quotas::checkCells(const QString& tenant, qint64 running) const
{
    if (const qint64 most = inForce(tenant).maxCells; most > 0 && running >= most)
        return fail(ErrorCode::LimitBusy,
                    QString("%1 has %2 running, which is its quota. Try again when one has ended.")
                        .arg(tenant, counted(most, "cell")));
    return {};
}

Result<> Quotas::checkStorage(const QString& tenant, qint64 moreBytes)
{
    TRY(m_store.blobs().checkRoom(moreBytes));
    qint64 used = m_store.bytesStoredBy(tenant);
    auto& uploads = m_uploads[tenant];
    std::erase_if(uploads, [](const auto& upload) { return upload.expired(); });
    for (const auto& upload : uploads) {
        if (const auto draft = upload.lock())
            used += draft->file().size();
    }
    if (const qint64 most = inForce(tenant).maxBytes; most > 0 && used + moreBytes > most)
        return fail(ErrorCode::LimitQuota, QString("%1 has no room for this in its quota of %2. Security "
                                                   "staff can delete files, or the operator can raise it.")
                                               .arg(tenant, describeSize(most)));
    return {};
}

void Quotas::countUpload(const QString& tenant, const std::shared_ptr<Blobs::Draft>& draft)
{
    m_uploads[tenant].emplace_back(draft);
}

} // namespace countersign
