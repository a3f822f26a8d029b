#include "store/Database.h"

#include "base/Ids.h"

#include <QMetaType>
#include <QScopeGuard>
#include <QSqlDatabase>
#include <QSqlError>
#include <QSqlQuery>
#include <QSqlRecord>

namespace countersign {
namespace {

constexpr qsizetype kKeptStatements = 300;

[[noreturn]] void throwSqlError(const QSqlError& error)
{
    constexpr int kInputOutputError = 10; // As a user's quota gives.
    constexpr int kCorrupt = 11;
    constexpr int kDiskFull = 13;
    constexpr int kNotADatabase = 26;
    const int code = error.nativeErrorCode().toInt() & 0xFF;
    if (code == kCorrupt || code == kNotADatabase)
        throw StoreFailure(
            {ErrorCode::Storage, QString("The store is damaged (%1). Run: countersign restore FOLDER")
                                     .arg(error.databaseText())});
    throw StoreFailure({ErrorCode::Storage, "The database failed: " + error.text()},
                       code == kDiskFull || code == kInputOutputError);
}

QString insertionOf(const QString& table, const Row& row)
{
    return QString("INSERT INTO %1 (%2) VALUES (%3)")
        .arg(table, row.keys().join(", "), placeholders(row.size()));
}

} // namespace

QString placeholders(qsizetype count)
{
    return QStringList(count, "?").join(", ");
}

Database::Database(const QString& path, std::function<bool()> makeRoom)
    : m_connection(newId("store"))
    , m_makeRoom(std::move(makeRoom))
    , m_statements(kKeptStatements)
{
    auto forget = qScopeGuard([this] {
        m_statements.clear();
        QSqlDatabase::removeDatabase(m_connection);
    });
    QSqlDatabase database = QSqlDatabase::addDatabase("QSQLITE", m_connection);
    database.setDatabaseName(path);
    if (!database.open())
        throwSqlError(database.lastError());
    // FULL, because what was acknowledged must survive a power cut.
    for (const char* pragma :
         {"journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON", "secure_delete = ON"})
        select(QString("PRAGMA ") + pragma);
    forget.dismiss();
}

Database::~Database()
{
    m_statements.clear();
    QSqlDatabase::removeDatabase(m_connection);
}

std::unique_ptr<QSqlQuery> Database::takePrepared(const QString& sql) const
{
    if (std::unique_ptr<QSqlQuery> kept{m_statements.take(sql)})
        return kept;
    auto query = std::make_unique<QSqlQuery>(QSqlDatabase::database(m_connection));
    query->setForwardOnly(true);
    if (!query->prepare(sql))
        throwSqlError(query->lastError());
    return query;
}

std::vector<Row> Database::select(const QString& sql, const QVariantList& values) const
{
    std::vector<Row> rows;
    forEach(sql, values, [&](Row& row) { rows.push_back(std::move(row)); });
    return rows;
}

void Database::forEach(const QString& sql, const QVariantList& values,
                       const std::function<void(Row&)>& visit) const
{
    // It is out of the cache meanwhile, since `visit` may ask what would reset it or push it out.
    std::unique_ptr<QSqlQuery> taken = takePrepared(sql);
    QSqlQuery& query = *taken;
    const auto release = qScopeGuard([&] {
        query.finish();
        m_statements.insert(sql, taken.release());
    });
    // Qt would bind a null string, which is merely an empty one, as NULL.
    for (int place = 0; const QVariant& value : values)
        query.bindValue(place++, value.typeId() == QMetaType::QString && value.toString().isEmpty()
                                     ? QString("")
                                     : value);
    if (!query.exec())
        throwSqlError(query.lastError());

    const QSqlRecord columns = query.record();
    QStringList names;
    for (int column = 0; column < columns.count(); ++column)
        names.append(columns.fieldName(column));
    while (query.next()) {
        Row row;
        for (int column = 0; const QString& name : std::as_const(names))
            row.insert(name, query.value(column++));
        visit(row);
    }
    if (query.lastError().isValid())
        throwSqlError(query.lastError());
}

qint64 Database::count(const QString& rows, const QVariantList& values) const
{
    return select("SELECT count(*) AS total FROM " + rows, values).at(0).value("total").toLongLong();
}

void Database::execute(const QString& sql, const QVariantList& values)
{
    if (!m_inTransaction)
        qFatal("A write outside a transaction: %s", qPrintable(sql));
    select(sql, values);
}

void Database::insert(const QString& table, const Row& row)
{
    execute(insertionOf(table, row), row.values());
}

void Database::put(const QString& table, const Row& row)
{
    QStringList assignments;
    for (const QString& column : row.keys())
        assignments.append(QString("%1 = excluded.%1").arg(column));
    execute(insertionOf(table, row) + " ON CONFLICT (id) DO UPDATE SET " + assignments.join(", "),
            row.values());
}

void Database::transact(const std::function<void()>& work)
{
    for (;;) {
        try {
            transactOnce(work);
            return;
        } catch (const StoreFailure& failure) {
            if (!failure.mayLackRoom || !m_makeRoom || !m_makeRoom())
                throw;
            checkpoint("PASSIVE"); // The journal then starts again, in the room that it has already.
        }
    }
}

void Database::transactOnce(const std::function<void()>& work)
{
    select("BEGIN");
    m_inTransaction = true;
    auto rollBack = qScopeGuard([this] {
        m_inTransaction = false;
        QSqlDatabase::database(m_connection).rollback();
    });
    work();
    select("COMMIT");
    rollBack.dismiss();
    m_inTransaction = false;
}

bool Database::checkpoint(const char* mode) const
try {
    return !select(QString("PRAGMA wal_checkpoint(%1)").arg(mode)).at(0).value("busy").toBool();
} catch (const StoreFailure&) {
    return false;
}

bool Database::emptyJournal() const
{
    // SQLite may act on this as it is prepared, so it is not among the kept statements.
    const auto setPatience = [this](int milliseconds) {
        QSqlQuery(QSqlDatabase::database(m_connection))
            .exec(QString("PRAGMA busy_timeout = %1").arg(milliseconds));
    };
    setPatience(0);
    const bool isEmpty = checkpoint("TRUNCATE");
    setPatience(5000); // As Qt has it.
    return isEmpty;
}

void Database::forgetStatements()
{
    m_statements.clear();
}

QString Database::setting(const QString& name) const
{
    const auto rows = select("SELECT value FROM settings WHERE id = ?", {name});
    return rows.empty() ? QString() : rows.front()["value"].toString();
}

void Database::setSetting(const QString& name, const QString& value)
{
    put("settings", {{"id", name}, {"value", value}});
}

} // namespace countersign
