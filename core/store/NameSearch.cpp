#include "store/NameSearch.h"

#include "store/Store.h"

namespace countersign {

std::function<Result<std::vector<Cursor>>()> Store::nameFinder(const NameSearch& search, qint64 count) const
{
    // Each index holds all that is asked of it, so that no record is read.
    const bool isForFiles = search.among == NameSearch::Among::Files;
    QString sql
        = isForFiles
              ? "SELECT created, id FROM artifacts INDEXED BY artifacts_by_name WHERE state <> 'deleted'"
              : "SELECT created, id FROM tasks INDEXED BY tasks_by_title WHERE folded_title <> ''";
    QVariantList values;
    for (const QString& word : search.words) {
        sql += isForFiles ? " AND instr(folded_name, ?)" : " AND instr(folded_title, ?)";
        values << word;
    }
    sql += QString(
               " AND tenant IN (%1) AND (created, id) < (?, ?) AND (requester = ? OR ("
               "tenant || '/' || policy IN (SELECT value FROM json_each(?)) AND "
               "tenant || '/' || policy || '/' || policy_version NOT IN (SELECT value FROM json_each(?)))) "
               "ORDER BY created DESC, id DESC LIMIT ?")
               .arg(placeholders(search.tenants.size()));
    values += QVariantList(search.tenants.begin(), search.tenants.end());
    values << stored(search.after.created) << search.after.id << search.requester << stored(search.policies)
           << stored(search.closedVersions) << count;

    return [file = m_file, sql, values]() -> Result<std::vector<Cursor>> {
        try {
            return Database(file).all<Cursor>(sql, values);
        } catch (const StoreFailure& failure) {
            return Failure(failure.error);
        }
    };
}

std::vector<NamedAccount> Store::namedAccounts() const
{
    return m_database.all<NamedAccount>(
        "SELECT name, display_name, grants, public_key = '' AS is_agent FROM principals "
        "WHERE grants <> '[]' ORDER BY name");
}

} // namespace countersign
