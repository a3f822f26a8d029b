#include "comparison/Comparison.h"
#include "executor/CachedStore.h"
#include "executor/Workers.h"
#include "store/Schema.h"
#include "support/Installation.h"

namespace countersign::test {

class StoreTest : public QObject {
    Q_OBJECT

    static QString failureOf(const std::function<void()>& work)
    {
        return codeOf(guardStore([&]() -> Result<> {
            work();
            return {};
        }));
    }

private slots:
    void aChangeAndItsLogEntryStandOrFallTogether()
    {
        const Sandpit pit;
        must(makePrivateFolder(pit.home().path()));
        Store store(pit.home(), systemTime());
        const auto addTenantAndPolicy = [&](const QString& policyTenant) {
            store.commit({"test"}, systemTime(), [&](Store::Writer& writer) {
                writer.put(TenantRecord{"acme", {}});
                writer.add(PolicyRecord{policyTenant, "p", 1});
            });
        };
        QCOMPARE(failureOf([&] { addTenantAndPolicy("missing"); }), "storage.failed");
        QVERIFY(store.tenants().empty());
        QCOMPARE(store.log().entriesFrom(0, 10).size(), 1);

        Database beside(pit.home().storeFile());
        const auto alter = [&](const char* sql) { beside.transact([&] { beside.execute(sql); }); };
        alter("CREATE TRIGGER no_room BEFORE INSERT ON log BEGIN SELECT raise(ABORT, 'No room'); END");
        QCOMPARE(failureOf([&] { addTenantAndPolicy("acme"); }), "storage.failed");
        QVERIFY(store.tenants().empty());
        alter("DROP TRIGGER no_room");

        QCOMPARE(failureOf([&] { addTenantAndPolicy("acme"); }), "ok");
        QCOMPARE(store.tenants().size(), 1);
        QCOMPARE(store.log().entriesFrom(0, 10).size(), 2);
        QCOMPARE(failureOf([&] { store.log().checkHead(); }), "ok");
    }

    /// Killing the executor cannot show this, since the kernel still has what it wrote.
    void aCommitWaitsForTheDisk()
    {
        constexpr int kFull = 2;
        const QTemporaryDir folder;
        const Database database(folder.filePath("store.sqlite"));
        QVERIFY(database.select("PRAGMA synchronous").at(0)["synchronous"].toInt() >= kFull);
    }

    void aMoveThatTheTableLacksChangesNothing()
    {
        const Sandpit pit;
        must(makePrivateFolder(pit.home().path()));
        Store store(pit.home(), systemTime());
        const auto commit = [&](const Store::Change& change) {
            return failureOf([&] { store.commit({"test"}, systemTime(), change); });
        };
        const PolicyRecord policy{"acme", "p", 1};
        const Principal requester{"agent-1", "agent"};
        const TaskRecord task = TaskRecord::runningNothing(policy, requester, systemTime());
        const auto stale
            = ArtifactRecord::madeBy(task, "a.txt", must(store.blobs().put("a")), 1, systemTime());
        const DeliveryRecord delivery{"del-1", "acme", stale.id, stale.digest};
        QCOMPARE(commit([&](Store::Writer& writer) {
                     writer.put(TenantRecord{"acme", {}});
                     writer.put(requester);
                     writer.add(policy);
                     writer.put(task);
                     writer.add(stale);
                     writer.move(stale, ArtifactMove::Quarantine);
                     writer.add(delivery);
                     writer.move(delivery, DeliveryState::Cancelled);
                 }),
                 "ok");

        using enum ArtifactMove;
        for (const ArtifactMove move : {Pass, Recheck, Pause, Resume, Approve, Unapprove, Supersede})
            QCOMPARE(commit([&](Store::Writer& writer) { writer.move(stale, move); }), "internal");
        QCOMPARE(commit([&](Store::Writer& writer) { writer.update(stale); }), "internal");
        QCOMPARE(commit([&](Store::Writer& writer) { writer.add(stale); }), "internal");
        QCOMPARE(commit([&](Store::Writer& writer) { writer.add(delivery); }), "internal");
        QCOMPARE(commit([&](Store::Writer& writer) { writer.move(delivery, DeliveryState::Sending); }),
                 "internal");
        QCOMPARE(commit([&](Store::Writer& writer) { writer.liftPause(policy); }), "ok");
        QCOMPARE(store.artifactsOfTask(task.id).at(0).state, ArtifactState::Quarantined);
        QCOMPARE(store.deliveriesOf(stale.id).at(0).state, DeliveryState::Cancelled);
    }

    void migratesForwardWholeAndRefusesWhatIsNewer()
    {
        const Sandpit pit;
        Database database(pit.path("test.sqlite"));
        const QString first = "CREATE TABLE t (a TEXT); INSERT INTO t VALUES ('kept')";
        migrate(database, {first});
        QCOMPARE(failureOf([&] { migrate(database, {first, "ALTER TABLE t ADD b TEXT; NONSENSE"}); }),
                 "storage.failed");
        QCOMPARE(database.select("SELECT * FROM t").at(0).size(), 1);

        migrate(database, {first, "ALTER TABLE t ADD b TEXT DEFAULT 'new'"});
        QCOMPARE(database.select("SELECT * FROM t").at(0), Row({{"a", "kept"}, {"b", "new"}}));
        QCOMPARE(failureOf([&] { migrate(database, {first}); }), "storage.failed");
    }

    void whatTheFirstSchemaSaidInWordsBecomesFields()
    {
        const Sandpit pit;
        Database database(pit.path("test.sqlite"));
        migrate(database, schemaMigrations().first(1));
        database.select("PRAGMA foreign_keys = OFF");
        const auto insert = [&](const QString& table, Row row) {
            for (const Row& column : database.select("PRAGMA table_info(" + table + ')'))
                row.insert(column["name"].toString(), row.value(column["name"].toString(), ""));
            database.transact([&] { database.insert(table, row); });
        };
        const QString sentence = "This holds one of the secrets that are stored here. Replace that secret.";
        const Findings signedFor{
            {"leak.secret", Severity::Blocking, "row 1", sentence},
            {"leak.secret", Severity::Blocking, "row 2", "A key.", "\"message\":\"" + sentence},
            {"leak.secret", Severity::Blocking, "page 1", "The original has a leak here."}};
        insert("artifacts",
               {{"original", "art-1"},
                {"inspection", QString(compactJson(Inspection{.findings = signedFor}.toJson()))}});
        insert("deliveries", {{"detail", "Another file has that name there, and nothing is ever replaced."}});
        insert("principals", {{"id", "retired-1"}});
        for (const char* script : {"", "(session)", "a.py"})
            insert("tasks", {{"id", script}, {"script_name", script}});

        insert("artifacts", {{"id", "art-1"}, {"name", "Brought.csv"}, {"folded_name", "brought.csv"}});
        database.transact([&] { database.execute("UPDATE tasks SET erased = 0"); });
        insert("asks", {{"id", "ask-1"}, {"reason", "Kept"}});
        insert("comparisons",
               {{"settings",
                 R"({"ours":{"key":"a","value":"b"},"theirs":{"key":"c","value":"d"},"tolerance":"2%"})"}});

        migrate(database, schemaMigrations());
        const auto saved = must(decode<Comparison>(must(
            parseStrictJson(database.select("SELECT * FROM comparisons").at(0)["settings"].toByteArray()))));
        QCOMPARE(
            (saved.ours.keys + saved.ours.values + saved.theirs.keys + saved.theirs.values + saved.tolerances)
                .join(' '),
            "a b c d 2%");
        const Findings findings
            = Inspection::fromJson(
                  must(parseStrictJson(
                      database.select("SELECT * FROM artifacts").at(0)["inspection"].toByteArray())))
                  .findings;
        QCOMPARE(findings.at(0).source, FindingSource::StoredSecret);
        QCOMPARE(findings.at(1).source, FindingSource::Content);
        QCOMPARE(findings.at(2).source, FindingSource::Original);
        QCOMPARE(digestOf(findings), digestOf(signedFor));
        QCOMPARE(database.count("deliveries WHERE name_taken", {})
                     + database.count("principals WHERE retired", {}),
                 2);
        QCOMPARE(database.select("SELECT group_concat(kind) AS kinds FROM tasks").at(0)["kinds"],
                 "submission,session,script");
        QCOMPARE(database.select("SELECT group_concat(title || folded_title) AS titles FROM tasks")
                     .at(0)["titles"],
                 "Brought.csvbrought.csv,,");
        QCOMPARE(database.count("asks WHERE id = 'ask-1' AND reason = 'Kept' AND exception = '{}'", {}), 1);
    }

    void blobsAreKeptByDigestAndDraftsAreNot()
    {
        const Sandpit pit;
        const Blobs blobs = must(Blobs::in(pit.path("blobs")));
        const Digest digest = must(blobs.put("abc"));
        QCOMPARE(digest.hex(), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
        QCOMPARE(must(blobs.read(digest)), "abc");
        must(must(blobs.draft())->write("dropped"));
        QVERIFY(QDir(pit.path("blobs/drafts")).isEmpty());
    }

    void theClockNeverRunsBehindTheLogUntilItIsReset()
    {
        const Sandpit pit;
        must(makePrivateFolder(pit.home().path()));
        const Time today = systemTime();
        CachedStore(pit.home(), [=] { return today + 24h; }).commit({"test"});

        CachedStore cached(pit.home(), [=] { return today; });
        QVERIFY(cached.now() == today + 24h);
        cached.commitAndResetClock({"clock.reset"}, {});
        QVERIFY(cached.now() == today);
    }
};

const bool kStoreSuite = registerSuite<StoreTest>();

} // namespace countersign::test

#include "StoreTest.moc"
