#include "delivery/SqlTransaction.h"

#include <QFile>
#include <QHostAddress>
#include <QProcessEnvironment>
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

qint64 patienceMsOf(const DeliveryRequest& request)
{
    return std::min(request.effect.timeout, Duration(1h)).count();
}

void describeSqlite(QSqlDatabase& database, const DeliveryRequest& request)
{
    // A file that is not there must not be made.
    database.setDatabaseName("file:" + QUrl(request.address).path(QUrl::FullyEncoded) + "?mode=rw");
    database.setConnectOptions(
        QString("QSQLITE_OPEN_URI;QSQLITE_BUSY_TIMEOUT=%1").arg(patienceMsOf(request)));
}

QString sslModeOf(const QUrl& url)
{
    const QString asked = QUrlQuery(url).queryItemValue("sslmode");
    const bool isLocal = url.host() == "localhost" || QHostAddress(url.host()).isLoopback();
    return !asked.isEmpty() ? asked : isLocal ? "disable" : "verify-full";
}

/// As one file, which is all that libpq takes. Not open if the certificate is not to be checked.
Result<File> authoritiesFor(const DeliveryRequest& request)
{
    constexpr const char* kSystemAuthorities = "/etc/ssl/certs/ca-certificates.crt";
    const QString mode = sslModeOf(request.address);
    if (!mode.startsWith("verify"))
        return File();
    QByteArray pem
        = QFile::exists(request.authorities) ? TRY(readSmallFile(request.authorities, 16 * kMiB)) : "";
    // With the host's name unchecked, anyone could get a certificate that the system's authorities would
    // pass.
    if ((pem.isEmpty() || mode == "verify-full") && QFile::exists(kSystemAuthorities))
        pem += '\n' + TRY(readSmallFile(kSystemAuthorities, 16 * kMiB));
    return File::inMemory(pem);
}

/// libpq takes what it is not told from the environment: a password, a search path, even an address to dial
/// in place of the host's. And it shows the user's Kerberos ticket to a server that asks.
void forgetOwnPostgresSettings()
{
    for (const QString& name : QProcessEnvironment::systemEnvironment().keys()) {
        if (name.startsWith("PG"))
            qunsetenv(qPrintable(name));
    }
    qputenv("KRB5CCNAME", "FILE:/nonexistent");
}

void describePostgres(QSqlDatabase& database, const DeliveryRequest& request, const File& authorities)
{
    forgetOwnPostgresSettings();
    const QUrl url(request.address);
    database.setHostName(url.host());
    database.setPort(url.port(5432));
    database.setUserName(url.userName());
    database.setPassword(QString::fromUtf8(request.secret));
    database.setDatabaseName(url.path().mid(1));
    // The executor's own .pgpass and certificate are no tenant's to use. If libpq finds any authorities, even
    // under the user's home, it takes "require" for "verify-ca". It prefers GSSAPI to TLS, whatever the mode.
    database.setConnectOptions(
        QString("sslmode=%1 sslrootcert=%2 passfile=/nonexistent connect_timeout=%3 tcp_user_timeout=%4 "
                "keepalives_idle=%3 sslcert=/nonexistent gssencmode=disable")
            .arg(sslModeOf(url),
                 authorities.isOpen() ? QString("/proc/self/fd/%1").arg(authorities.descriptor())
                                      : "/nonexistent",
                 QString::number(patienceMsOf(request) / 1000 + 1), QString::number(patienceMsOf(request))));
}

} // namespace

Result<std::unique_ptr<SqlTransaction>> SqlTransaction::begin(const DeliveryRequest& request)
{
    const bool isSqlite = request.effect.kind == DestinationKind::Sqlite;
    if (!isSqlite && !QSqlDatabase::isDriverAvailable("QPSQL"))
        return fail(ErrorCode::DeliveryFailed,
                    "PostgreSQL needs Qt's driver. Install it with: sudo apt install libqt6sql6-psql");
    std::unique_ptr<SqlTransaction> client(new SqlTransaction);
    QSqlDatabase database = QSqlDatabase::addDatabase(isSqlite ? "QSQLITE" : "QPSQL", client->m_name);
    if (isSqlite) {
        describeSqlite(database, request);
    } else {
        client->m_authorities = TRY(authoritiesFor(request));
        describePostgres(database, request, client->m_authorities);
    }
    if (!database.open())
        return sqlFailure("The database could not be opened.", database.lastError());
    // A pooler such as PgBouncer takes no start-up options, and passes the server's connection on to others.
    // So the timeout is the transaction's own, and a setting that Qt's driver has just changed is put back.
    const QStringList opening
        = isSqlite ? QStringList{"PRAGMA foreign_keys = ON", "BEGIN IMMEDIATE"}
                   : QStringList{"RESET bytea_output", "BEGIN",
                                 QString("SET LOCAL statement_timeout = %1").arg(patienceMsOf(request))};
    for (const QString& statement : opening)
        TRY(client->run(statement));
    return client;
}

SqlTransaction::~SqlTransaction()
{
    QSqlDatabase::removeDatabase(m_name);
}

Result<Rows> SqlTransaction::run(const QString& sql, const QVariantList& values, size_t mostRows) const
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
    while (isDone && rows.size() < mostRows && query.next()) {
        QStringList& row = rows.emplace_back();
        for (int column = 0; column < query.record().count(); ++column)
            row.append(query.value(column).toString());
    }
    if (!isDone || query.lastError().isValid())
        return sqlFailure("The database refused a statement.", query.lastError());
    return rows;
}

} // namespace countersign
