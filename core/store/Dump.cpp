#include "store/Dump.h"

#include "store/Schema.h"

#include <QFile>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QSet>

namespace countersign {

namespace {

QStringList tablesOf(const Database& database)
{
    QStringList names;
    for (const Row& table : database.select("SELECT name FROM sqlite_master WHERE type = 'table' AND name "
                                            "NOT LIKE 'sqlite%' ORDER BY rowid"))
        names << table["name"].toString();
    return names;
}

/// In the order that a Row has them.
QStringList columnsOf(const Database& database, const QString& table)
{
    QStringList names;
    for (const Row& column : database.select("SELECT name FROM pragma_table_info(?) ORDER BY name", {table}))
        names << column["name"].toString();
    return names;
}

[[noreturn]] void throwBadDump()
{
    throw StoreFailure({ErrorCode::InputInvalid,
                        "The backup's store is damaged, or was made by a later version of Countersign."});
}

} // namespace

void dumpDatabase(const Database& database, const ChunkSink& output)
{
    const auto write = [&](const QString& line) {
        if (const auto written = output(line.toUtf8().append('\n')); !written)
            throw StoreFailure(written.error());
    };
    write('[' + database.setting("schema_version") + ']');
    for (const QString& table : tablesOf(database)) {
        QStringList fields;
        for (const QString& column : columnsOf(database, table))
            fields << QString(R"('%1', "%1")").arg(column);
        database.forEach(QString("SELECT json_array('%1', json_object(%2)) AS line FROM %1 ORDER BY rowid")
                             .arg(table, fields.join(", ")),
                         {}, [&](const Row& row) { write(row.first().toString()); });
    }
}

void loadDatabase(const QString& dumpPath, const QString& databasePath)
{
    QFile dump(dumpPath);
    const qint64 version
        = dump.open(QIODevice::ReadOnly) ? QJsonDocument::fromJson(dump.readLine())[0].toInteger() : 0;
    if (version < 1 || version > schemaMigrations().size())
        throwBadDump();

    Database database(databasePath);
    migrate(database, schemaMigrations().first(version));
    // Names from the dump go into statements, so they must be the schema's own.
    QMap<QString, QStringList> columns;
    for (const QString& table : tablesOf(database))
        columns[table] = columnsOf(database, table);
    // Ids come in no order, so each row goes to another page of each index. This is in KiB.
    database.select("PRAGMA cache_size = -131072");
    database.transact([&] {
        database.execute("PRAGMA defer_foreign_keys = ON");
        database.execute("DELETE FROM settings");
        while (!dump.atEnd()) {
            const QJsonDocument line = QJsonDocument::fromJson(dump.readLine());
            const Row row = line[1].toObject().toVariantMap();
            if (row.isEmpty() || columns.value(line[0].toString()) != row.keys())
                throwBadDump();
            database.insert(line[0].toString(), row);
        }
    });
}

} // namespace countersign
