#pragma once

#include "store/Rows.h"

#include <QCache>
#include <QVariantList>

#include <functional>
#include <vector>

class QSqlQuery;

namespace countersign {

/// One SQLite connection, used by the thread that made it. Values are always bound.
class Database {
public:
    /// `makeRoom` is called when the disk is full, and says whether a write is worth trying again.
    explicit Database(const QString& path, std::function<bool()> makeRoom = {});
    ~Database();
    Q_DISABLE_COPY_MOVE(Database)

    std::vector<Row> select(const QString& sql, const QVariantList& values = {}) const;
    /// For more rows than would fit in memory.
    void forEach(const QString& sql, const QVariantList& values,
                 const std::function<void(Row&)>& visit) const;
    /// `rows` is what follows FROM.
    qint64 count(const QString& rows, const QVariantList& values) const;
    /// Writes happen only inside `transact`.
    void execute(const QString& sql, const QVariantList& values = {});
    void insert(const QString& table, const Row& row);
    /// Inserts the row, or replaces the one with its `id`.
    void put(const QString& table, const Row& row);
    /// `work` may be run again, after it was rolled back for want of room.
    void transact(const std::function<void()>& work);

    /// What was deleted stays in the files until this is done. False if a backup is reading them, or the disk
    /// is full.
    bool emptyJournal() const;

    /// Qt's driver does not notice that a prepared statement's columns have changed. Call this after any that
    /// may have.
    void forgetStatements();

    QString setting(const QString& name) const;
    void setSetting(const QString& name, const QString& value);

    template <class Record>
    std::vector<Record> all(const QString& sql, const QVariantList& values = {}) const
    {
        std::vector<Record> records;
        for (const Row& row : select(sql, values))
            records.push_back(fromRow<Record>(row));
        return records;
    }

    template <class Record>
    std::optional<Record> first(const QString& sql, const QVariantList& values) const
    {
        const std::vector<Row> rows = select(sql + " LIMIT 1", values);
        return rows.empty() ? std::nullopt : std::optional(fromRow<Record>(rows.front()));
    }

private:
    std::unique_ptr<QSqlQuery> takePrepared(const QString& sql) const;

    void transactOnce(const std::function<void()>& work);
    bool checkpoint(const char* mode) const;

    QString m_connection;
    std::function<bool()> m_makeRoom;
    mutable QCache<QString, QSqlQuery> m_statements;
    bool m_inTransaction = false;
};

/// "?, ?, ?".
QString placeholders(qsizetype count);

} // namespace countersign
