#include "base/FormulaGuard.h"
#include "delivery/DatabaseDestination.h"
#include "delivery/SqlTransaction.h"
#include "operations/Administration.h"
#include "support/Installation.h"
#include "support/Service.h"

#include <QRandomGenerator>
#include <QScopeGuard>

namespace countersign::test {

/// From a report's rows to real SQLite and PostgreSQL.
class ChangeSetTest : public QObject {
    Q_OBJECT

    static constexpr const char* kPrices
        = "item,ours,theirs,status\n007,1.50,1.75,differs\n\"o'x; DROP TABLE prices, é\",2,-0.10,differs\n"
          "nut,3,3.0,match\nwasher,4,,unresolved\npin,,5,new\n'-cap,6,6.125,fine\n";

    static PolicyParts policy(const QString& to, const QString& effect = {})
    {
        return {
            .more = QString(R"([artifacts.updates]
file = "updates.csv"
changes = { report = "report", table = "prices", key = { sku = "item" }, columns = { price = { old = "ours", new = "theirs" } } }
[effects.erp]
artifacts = ["updates"]
to = "%1"
%2)")
                        .arg(to, effect),
            .columns
            = R"({ name = "item" }, { name = "ours", type = "number" }, { name = "theirs", type = "number" }, { name = "status" })"};
    }

    static Result<QJsonObject> propose(const Installation& site, const QString& report,
                                       const Proposal& proposal, const QString& person = "analyst-2")
    {
        Caller client = site.as(person);
        return proposeChanges(client, TRY(Review::fetch(client, report)), proposal)
            .map(encodeObject<ArtifactView>);
    }

    static QJsonObject apply(const Installation& site, const QString& report, const Proposal& proposal)
    {
        return site.deliver(must(propose(site, report, proposal)).value("id").toString(), "erp");
    }

    /// Runs statements, and gives the last one's first value.
    static QString run(const DeliveryRequest& database, const QStringList& statements)
    {
        const auto client = must(SqlTransaction::begin(database));
        Rows rows;
        for (const QString& sql : statements)
            rows = must(client->run(sql));
        must(client->run("COMMIT"));
        return rows.empty() ? QString() : rows.front().front();
    }

private slots:
    void identifiersThatLookLikeFormulasSurvive()
    {
        const Installation site;
        const DeliveryRequest database{.address = "sqlite://" + site.write("erp.db", {}),
                                       .effect = {.kind = DestinationKind::Sqlite}};
        site.apply(policy(database.address));
        run(database, {"CREATE TABLE prices (sku TEXT, price NUMERIC)",
                       "INSERT INTO prices VALUES ('''=x', 1), ('=x', 1), ('a;=1', 1), ('''tis', 1)"});
        QString report = "item,ours,theirs,status\n";
        for (int price = 1; const char* identifier : {"'=x", "=x", "a;=1", "'tis"})
            report += QString("\"%1\",1,%2,differs\n").arg(withFormulaGuards(identifier)).arg(++price);
        QCOMPARE(apply(site, site.artifact(report.toUtf8()), {.rows = {1, 2, 3, 4}})["state"], "verified");
        QCOMPARE(run(database, {"SELECT group_concat(sku || ' ' || price) FROM prices"}),
                 "'=x 2,=x 3,a;=1 4,'tis 5");
    }

    void itIsAppliedWholeOrNotAtAll_data()
    {
        QTest::addColumn<QString>("service");
        QTest::newRow("SQLite") << "";
        QTest::newRow("PostgreSQL") << "postgres";
        QTest::newRow("PgBouncer") << "pgbouncer";
    }

    void itIsAppliedWholeOrNotAtAll()
    {
        QFETCH(const QString, service);
        const bool isPostgres = !service.isEmpty();
        if (service == "pgbouncer") {
            NEEDS_PROGRAM("/usr/sbin/pgbouncer", "pgbouncer");
        }
        std::optional<Service> server;
        if (isPostgres) {
            NEEDS_PROGRAM("/usr/lib/postgresql", "postgresql");
            server.emplace("servers.py", service);
        }
        const Installation site;
        const DeliveryRequest database{
            .address = server ? "postgresql://erp@" + server->pair() + "/postgres"
                              : "sqlite://" + site.write("erp.db", {}),
            .effect = {.kind = server ? DestinationKind::Postgres : DestinationKind::Sqlite},
            .secret = Service::kSecret};
        site.apply(policy(database.address, "secret = 'erp'"));
        Caller admin = site.as("admin");
        must(setSecret(admin, "acme", "erp", Service::kSecret));
        const auto test = [&] {
            return messageOf(admin.call("destination.test", {{"policy", "plain"}, {"effect", "erp"}}));
        };
        VERIFY_CONTAINS(test(), "prices");
        run(database, {"CREATE TABLE prices (sku TEXT, price NUMERIC(8, 2))",
                       "INSERT INTO prices VALUES ('007', 1.5), ('o''x; DROP TABLE prices, é', 2.5), ('pin', "
                       "NULL), ('-cap', 6), ('7', 1.5)"});
        QCOMPARE(test(), "ok");
        const auto total = [&] { return run(database, {"SELECT sum(price) FROM prices"}).toDouble(); };

        const QString report = site.artifact(kPrices);
        const Proposal differing{.where = {{"status", "differs"}}};
        const QJsonObject stale = apply(site, report, differing);
        QCOMPARE(stale["state"], "failed");
        VERIFY_CONTAINS(stale["detail"].toString(),
                        "in 1 row.\nRow 2 (o'x; DROP TABLE prices, é) has another price.");
        QVERIFY(!must(site.as("support").call("delivery.get", {{"id", stale["id"]}}))
                     .value("detail")
                     .toString()
                     .contains("DROP"));
        QCOMPARE(total(), 11.5);

        run(database, {"UPDATE prices SET price = 2 WHERE price = 2.5"});
        const QJsonObject applied = apply(site, report, {.rows = {1, 2, 3, 5}});
        QCOMPARE(applied["detail"], "It was applied to 3 records, and read back.");
        QCOMPARE(applied["destination"], database.address + "#table=prices");
        QCOMPARE(total(), 1.75 - 0.1 + 5 + 6 + 1.5);
        QCOMPARE(apply(site, report, differing).value("state"), "failed");

        // Only PostgreSQL holds a column to its scale.
        VERIFY_CONTAINS(apply(site, report, {.rows = {6}}).value("detail").toString(),
                        isPostgres ? "would round" : "applied to 1 record");
    }

    void newRecordsJoinTheTransactionAndCanBeReversed_data()
    {
        QTest::addColumn<bool>("isPostgres");
        QTest::addColumn<QString>("insert");
        QTest::addColumn<QString>("type");
        QTest::newRow("SQLite, by a blank") << false << "true" << "NUMERIC(8, 2)";
        QTest::newRow("PostgreSQL, by a status") << true << "{ status = 'new' }" << "NUMERIC(8, 2)";
        QTest::newRow("PostgreSQL's money") << true << "true" << "money";
    }

    void newRecordsJoinTheTransactionAndCanBeReversed()
    {
        QFETCH(const bool, isPostgres);
        QFETCH(const QString, insert);
        QFETCH(const QString, type);
        std::optional<Service> server;
        if (isPostgres) {
            NEEDS_PROGRAM("/usr/lib/postgresql", "postgresql");
            server.emplace("servers.py", "postgres");
        }
        const Installation site;
        const DeliveryRequest database{
            .address = server ? "postgresql://erp@" + server->pair() + "/postgres"
                              : "sqlite://" + site.write("erp.db", {}),
            .effect = {.kind = server ? DestinationKind::Postgres : DestinationKind::Sqlite},
            .secret = Service::kSecret};
        PolicyParts parts = policy(database.address, "secret = 'erp'");
        parts.more.replace("columns = { ",
                           "insert = " + insert + ", columns = { origin = { new = 'status' }, ");
        site.apply(parts);
        Caller admin = site.as("admin");
        must(setSecret(admin, "acme", "erp", Service::kSecret));
        run(database, {"CREATE TABLE prices (sku TEXT, price " + type + ", origin TEXT)",
                       "INSERT INTO prices VALUES ('007', 1.5, 'old'), ('pin', 9, 'old')"});
        const auto records = [&] {
            return run(
                database,
                {QString("SELECT %1(sku || ' ' || CAST(CAST(price AS NUMERIC) * 100 AS INTEGER) || ' ' || "
                         "origin, ', ') FROM (SELECT * FROM prices ORDER BY sku) AS p")
                     .arg(isPostgres ? "string_agg" : "group_concat")});
        };
        const auto reverseOf = [&](const QJsonObject& delivery) {
            return site.as("analyst-2").call("delivery.reverse", {{"id", delivery["id"]}});
        };
        const auto undo = [&](const QJsonObject& delivery) {
            const QString reverse = must(reverseOf(delivery)).value("id").toString();
            std::ignore
                = QTest::qWaitFor([&] { return site.show(reverse).value("state") != "checking"; }, 60'000);
            return site.deliver(reverse, "erp");
        };

        const QString report = site.artifact(kPrices);
        const QJsonObject clash = apply(site, report, {.rows = {1, 5}});
        QCOMPARE(clash["state"], "failed");
        QCOMPARE(records(), "007 150 old, pin 900 old");
        QCOMPARE(codeOf(reverseOf(clash)), "conflict");

        run(database, {"DELETE FROM prices WHERE sku = 'pin'"});
        const QJsonObject applied = apply(site, report, {.rows = {1, 5}});
        QCOMPARE(applied["state"], "verified");
        QCOMPARE(records(), "007 175 old, pin 500 new");

        run(database, {"UPDATE prices SET origin = 'edited' WHERE sku = 'pin'"});
        QCOMPARE(undo(applied).value("state"), "failed");
        QCOMPARE(records(), "007 175 old, pin 500 edited");

        run(database,
            {"UPDATE prices SET origin = 'new' WHERE sku = 'pin'", "ALTER TABLE prices ADD note TEXT",
             "ALTER TABLE prices ADD stock NUMERIC(8, 2) DEFAULT 0",
             "ALTER TABLE prices ADD unit TEXT DEFAULT 'each'"});
        for (const auto& [given, takenBack] :
             {std::pair{"note = 'Ring first'", "note = NULL"}, {"stock = 40", "stock = 0"}}) {
            run(database, {QString("UPDATE prices SET ") + given});
            VERIFY_CONTAINS(undo(applied).value("detail").toString(), "Deleting it would lose that");
            run(database, {QString("UPDATE prices SET ") + takenBack});
        }
        run(database, {"CREATE UNIQUE INDEX skus ON prices (sku)",
                       "CREATE TABLE orders (item TEXT REFERENCES prices (sku) ON DELETE CASCADE)",
                       "INSERT INTO orders VALUES ('007'), ('pin')"});
        VERIFY_CONTAINS(undo(applied).value("detail").toString(), "has been given a row in");
        run(database, {"DELETE FROM orders WHERE item = 'pin'"});
        const QJsonObject undone = undo(applied);
        QCOMPARE(undone["state"], "verified");
        QCOMPARE(records(), "007 150 old");
        QCOMPARE(undo(undone).value("state"), "verified");
        QCOMPARE(records(), "007 175 old, pin 500 new");
    }

    void eachSslModeChecksWhatItSays()
    {
        NEEDS_PROGRAM("/usr/lib/postgresql", "postgresql");
        struct Postgres : Service {
            using Service::file;
            using Service::Service;
        };
        const Postgres server("servers.py", "postgres");
        const auto isEncrypted
            = [&](const QString& host, const QString& mode, const QString& authorities) -> QString {
            const auto client
                = SqlTransaction::begin({.address = QString("postgresql://erp@%1:%2/postgres?sslmode=%3")
                                                        .arg(host)
                                                        .arg(server.port())
                                                        .arg(mode),
                                         .effect = {.kind = DestinationKind::Postgres},
                                         .secret = Service::kSecret,
                                         .authorities = authorities});
            return client ? must((*client)->run(
                                "SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()"))[0][0]
                          : messageOf(client);
        };
        const QString own = server.file("data/server.crt"); // For 127.0.0.1 alone.
        // The user's own certificate is not shown, or this would fail for want of its key.
        qputenv("PGSSLCERT", QFile::encodeName(own));
        const auto restore = qScopeGuard([] { qunsetenv("PGSSLCERT"); });
        QCOMPARE(isEncrypted("127.0.0.1", "disable", {}), "false");
        QCOMPARE(isEncrypted("127.0.0.1", "require", {}), "true");
        QCOMPARE(isEncrypted("127.0.0.1", "require", "/etc/ssl/certs/ca-certificates.crt"), "true");
        for (const char* mode : {"verify-ca", "verify-full"})
            VERIFY_CONTAINS(isEncrypted("127.0.0.1", mode, {}), "certificate verify failed");
        QCOMPARE(isEncrypted("localhost", "verify-ca", own), "true");
        VERIFY_CONTAINS(isEncrypted("localhost", "verify-full", own), "does not match host name");
        QCOMPARE(isEncrypted("127.0.0.1", "verify-full", own), "true");
    }

    void theExecutorsOwnPostgresSettingsAreNotUsed()
    {
        NEEDS_PROGRAM("/usr/lib/postgresql", "postgresql");
        const Service server("servers.py", "postgres");
        DeliveryRequest database{.address = "postgresql://erp@" + server.pair() + "/postgres",
                                 .effect = {.kind = DestinationKind::Postgres}};
        const auto restore = qScopeGuard([] {
            qunsetenv("PGPASSWORD");
            qunsetenv("PGOPTIONS");
        });
        qputenv("PGPASSWORD", Service::kSecret);
        VERIFY_CONTAINS(messageOf(SqlTransaction::begin(database)), "no password supplied");

        database.secret = Service::kSecret;
        qputenv("PGOPTIONS", "-c search_path=elsewhere");
        QCOMPARE(run(database, {"SELECT current_schema()"}), "public");
    }

    void behindAPoolerTheTimeoutHoldsAndNoSettingIsLeftForOthers()
    {
        NEEDS_PROGRAM("/usr/sbin/pgbouncer", "pgbouncer");
        NEEDS_PROGRAM("/usr/lib/postgresql", "postgresql");
        const Service pooler("servers.py", "pgbouncer");
        const DeliveryRequest database{.address = "postgresql://erp@" + pooler.pair() + "/postgres",
                                       .effect = {.kind = DestinationKind::Postgres, .timeout = 7s},
                                       .secret = Service::kSecret};
        QCOMPARE(run(database, {"SHOW statement_timeout"}), "7s");
        QVERIFY(!must(SqlTransaction::begin(database))->run("SELECT 1 / ?", {0}));
        QCOMPARE(run(database, {"SELECT 1"}), "1");

        QProcess other;
        other.setEnvironment({QString("PGPASSWORD=") + Service::kSecret});
        other.start("/usr/bin/psql",
                    {"-XAt", database.address, "-c", "SHOW statement_timeout", "-c", "SHOW bytea_output",
                     "-c", "SELECT count(*) FROM pg_prepared_statements"});
        QVERIFY(other.waitForFinished(-1));
        QCOMPARE(other.readAll(), "0\nhex\n0\n");
    }

    void sqliteKeepsEveryDigitAndOwnsUpToACommitThatFailed()
    {
        const Installation site;
        const DeliveryRequest database{.address = "sqlite://" + site.write("erp.db", {}),
                                       .effect = {.kind = DestinationKind::Sqlite}};
        site.apply(policy(database.address));
        run(database,
            {"CREATE TABLE steps (price REAL PRIMARY KEY)", "INSERT INTO steps VALUES (0.1 + 0.2), (2)",
             "CREATE TABLE prices (sku TEXT, price REAL REFERENCES steps DEFERRABLE INITIALLY DEFERRED)",
             "INSERT INTO prices VALUES ('a', 0.1 + 0.2)"});
        const auto raiseTo = [&](const QByteArray& price) {
            return apply(
                site, site.artifact("item,ours,theirs,status\na,0.30000000000000004," + price + ",differs\n"),
                {.rows = {1}});
        };
        const QJsonObject refused = raiseTo("3");
        QCOMPARE(refused["state"], "failed");
        QCOMPARE(refused["unsent"], true);
        QCOMPARE(raiseTo("2").value("state"), "verified");
    }

    void itIsItsProposersOwnFileAndCanGoToAFolder()
    {
        const Installation site;
        site.apply(policy(QUrl::fromLocalFile(site.path("inbox")).toString()));
        const QString report = site.artifact(kPrices);
        QCOMPARE(codeOf(propose(site, report, {.rows = {1}}, "security")), "role.missing");
        QCOMPARE(messageOf(propose(site, report, {.rows = {1, 4}})),
                 "Row 4 has no theirs, so it cannot be proposed.");
        VERIFY_CONTAINS(messageOf(propose(site, report, {.rows = {7}})), "no row 7");
        VERIFY_CONTAINS(messageOf(propose(site, report, {.rows = {3}})), "would change anything");

        QCOMPARE(messageOf(propose(site, report, {.where = {{"status", "difers"}}})),
                 "No row has exactly that value.");
        const QJsonObject changes = must(propose(site, report, {.rows = {5, 1}}));
        const QString id = changes["id"].toString();
        QCOMPARE(changes["report"].toString() + changes["requester"].toString(), report + "analyst-2");
        QCOMPARE(codeOf(site.as("agent").call("artifact.get", {{"id", id}})), "not_found");
        Caller proposer = site.as("analyst-2");
        QCOMPARE(codeOf(must(Review::fetch(proposer, id)).offer("erp")), "approval.own_request");
        QCOMPARE(codeOf(must(Review::fetch(proposer, report)).offer("erp")), "approval.destination");
        QCOMPARE(site.deliver(id, "erp").value("state"), "verified");
        QCOMPARE(site.inbox().value("updates.csv"),
                 "sku,price_before,price_after\r\n007,1.50,1.75\r\npin,,5\r\n");
    }

    void noTaskCanMakeOneEvenIfItIsReleased()
    {
        const Installation site;
        site.apply(policy("sqlite://" + site.write("erp.db", {})));
        const QString forged = site.artifact("sku,price_before,price_after\n007,1,2\n", "updates.csv");
        QCOMPARE(codesOf(site.show(forged)), "output.undeclared");
        Caller security = site.as("security");
        must(submitVerdict(security, must(Review::fetch(security, forged)), Action::Release, "Looks fine"));
        Caller analyst = site.as("analyst-1");
        QCOMPARE(codeOf(must(Review::fetch(analyst, forged)).offer("erp")), "approval.destination");
    }

    void numbersAreComparedExactlyHoweverTheyAreWritten()
    {
        QRandomGenerator random(5);
        for (int round = 0; round < 500; ++round) {
            const QString digits = QString::number(random.generate64() | 1);
            const int scale = random.bounded(1, 9);
            const QString plain = QString(digits).insert(digits.size() - scale, '.');
            for (const QString& same :
                 QStringList{plain + "00", "+00" + plain, digits + "e-" + QString::number(scale)})
                QVERIFY2(isSameValue(plain, same, ValueType::Number), qPrintable(same));
            for (const QString& other : QStringList{plain + '1', '-' + plain, digits, ""})
                QVERIFY2(!isSameValue(plain, other, ValueType::Number), qPrintable(other));
        }
        QVERIFY(isSameValue("-0.0", "0", ValueType::Number) && !isSameValue("", "0", ValueType::Number));
        QVERIFY(!isSameValue("007", "7", ValueType::Text) && isSameValue("Yes", "true", ValueType::Boolean));
        QVERIFY(isSameValue("2030-01-31T10:00:00+01:00", "2030-01-31 09:00:00+00", ValueType::DateTime));
    }
};

const bool kChangeSetSuite = registerSuite<ChangeSetTest>();

} // namespace countersign::test

#include "ChangeSetTest.moc"
