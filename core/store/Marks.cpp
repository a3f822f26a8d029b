#include "store/Rows.h"
#include "store/Store.h"

namespace countersign {

std::vector<MarkRecord> Store::marksOn(const ArtifactId& artifact, const QString& personId) const
{
    return m_database.all<MarkRecord>(
        "SELECT * FROM marks WHERE artifact = ? AND person_id = ? ORDER BY sheet, place",
        {artifact, personId});
}

void StoreWriter::put(const MarkRecord& record)
{
    remove(record);
    m_database.insert("marks", toRow(record));
}

void StoreWriter::remove(const MarkRecord& record)
{
    m_database.execute("DELETE FROM marks WHERE artifact = ? AND person_id = ? AND sheet = ? AND place = ?",
                       {record.artifact, record.personId, record.sheet, record.place});
}

} // namespace countersign
