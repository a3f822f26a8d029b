#include "delivery/SqlSession.h"

#include <QFile>
#include <QHostAddress>
#include <QSqlDatabase>
#include <QSqlError>
#include <QSqlQuery>
#include <QSqlRecord>
#include <QUrlQuery>

namespace countersign {

namespace {

Failure sqlFailure(const QString& what, const QSqlError& error)
{
    return fail(
        ErrorCode::DeliveryFailed,
        what + '\n'
            + (error.databaseText().isEmpty() ? error.text() : error.databaseText()).simplified().left(kKiB));
}

void describeSqlite(QSqlDatabase& database, const Parcel& parcel)
{
    // A file that is not there must not be made.
    database.setDatabaseName("file:" + QUrl(parcel.address).path(QUrl::FullyEncoded) + "?mode=rw");
    database.setConnectOptions(QString("QSQLITE_OPEN_URI;QSQLITE_BUSY_TIMEOUT=%1")
                                   .arg(std::min(parcel.effect.timeout, Duration(1h)).count()));
}

void describePostgres(QSqlDatabase& database, const Parcel& parcel)
{
    const QUrl url(parcel.address);
    const bool isLocal = url.host() == "localhost" || QHostAddress(url.host()).isLoopback();
    const QString sslMode = QUrlQuery(url).queryItemValue("sslmode");
    const qint64 patience = std::min(parcel.effect.timeout, Duration(1h)).count();
    QString authorities
        = QFile::exists(parcel.authorities) ? parcel.authorities : "/etc/ssl/certs/ca-certificates.crt";
    database.setHostName(url.host());
    database.setPort(url.port(5432));
    database.setUserName(url.userName());
    database.setPassword(QString::fromUtf8(parcel.secret));
    database.setDatabaseName(url.path().mid(1));
    // The executor's own .pgpass is no tenant's to use.
    database.setConnectOptions(
        QString("sslmode=%1 sslrootcert='%2' passfile=/nonexistent connect_timeout=%3 tcp_user_timeout=%4 "
                "keepalives_idle=%3 options=-cstatement_timeout=%4")
            .arg(!sslMode.isEmpty() ? sslMode
                 : isLocal          ? "disable"
                                    : "verify-full",
                 authorities.replace('\\', "\\\\").replace('\'', "\\'"), QString::number(patience / 1000 + 1),
                 QString::number(patience)));
}

} // namespace

Result<std::unique_ptr<SqlSession>> SqlSession::begin(const Parcel& parcel)
{
    const bool isSqlite = parcel.effect.kind == DestinationKind::Sqlite;
    if (!isSqlite && !QSqlDatabase::isDriverAvailable("QPSQL"))
        return fail(ErrorCode::DeliveryFailed,
                    "PostgreSQL needs Qt's driver. Install it with: sudo apt install libqt6sql6-psql");
    std::unique_ptr<SqlSession> session(new SqlSession);
    QSqlDatabase database = QSqlDatabase::addDatabase(isSqlite ? "QSQLITE" : "QPSQL", session->m_name);
    (isSqlite ? describeSqlite : describePostgres)(database, parcel);
    if (!database.open())
        return sqlFailure("The database could not be opened.", database.lastError());
    if (isSqlite)
        TRY(session->run("PRAGMA foreign_keys = ON"));
    TRY(session->run(isSqlite ? "BEGIN IMMEDIATE" : "BEGIN"));
    return session;
}

SqlSession::~SqlSession()
{
    QSqlDatabase::removeDatabase(m_name);
}

Result<Rows> SqlSession::run(const QString& sql, const QVariantList& values) const
{
    // Not opened again if it has dropped, or later statements would run outside the transaction.
    QSqlQuery query(QSqlDatabase::database(m_name, false));
    bool isDone = values.isEmpty() ? query.exec(sql) : query.prepare(sql);
    if (isDone && !values.isEmpty()) {
        for (const QVariant& value : values)
            query.addBindValue(value);
        isDone = query.exec();
    }
    Rows rows;
    while (isDone && rows.size() < 2 && query.next()) {
        QStringList& row = rows.emplace_back();
        for (int column = 0; column < query.record().count(); ++column)
            row.append(query.value(column).toString());
    }
    if (!isDone || query.lastError().isValid())
        return sqlFailure("The database refused a statement.", query.lastError());
    return rows;
}

} // namespace countersign
