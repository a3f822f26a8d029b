#include "store/Dump.h"
#include "store/Schema.h"
#include "store/Store.h"
#include "support/Installation.h"

namespace countersign::test {

/// What the store finds, with no executor.
class QueriesTest : public QObject {
    Q_OBJECT

    static Home madeHome(const Sandpit& pit)
    {
        must(makePrivateFolder(pit.home().path()));
        return pit.home();
    }

    static Principal agent()
    {
        return {.id = "agent-1", .name = "agent", .grants = {{"acme", Role::Agent, Time()}}};
    }

    /// Each has ended, and made nothing.
    static std::vector<TaskRecord> addTasks(Store& store, int count)
    {
        std::vector<TaskRecord> tasks;
        store.commit({"test"}, systemTime(), [&](Store::Writer& writer) {
            writer.put(TenantRecord{"acme"});
            writer.put(agent());
            while (std::ssize(tasks) < count)
                writer.put(
                    tasks.emplace_back(TaskRecord::runningNothing({"acme", "p", 1}, agent(), systemTime())));
        });
        return tasks;
    }

private slots:
    void theBatchesHoldEachTaskOnce()
    {
        const Sandpit pit;
        Store store(madeHome(pit), systemTime());
        const std::vector<TaskRecord> tasks = addTasks(store, 1000);
        const Time later = systemTime() + 1h;
        QStringList swept;
        QVERIFY(store.taskBatches() > 1);
        for (qint64 batch = 0; batch < store.taskBatches(); ++batch) {
            for (const TaskRecord& task : store.tasksPastKeep(TaskBatch{batch}, later, later, 2000))
                swept << task.id;
        }
        QCOMPARE(swept.size(), 1000);
        QCOMPARE(swept.removeDuplicates(), 0);
        QCOMPARE(store.tasksPastKeep(QString(tasks.back().id), later, later, 2000).size(), 1);
        QVERIFY(store.tasksPastKeep(TaskBatch{0}, later, Time(), 2000).empty());
    }

    void aRequestersFilesAreNarrowedButForStandIns()
    {
        const Sandpit pit;
        Store store(madeHome(pit), systemTime());
        const std::vector<TaskRecord> tasks = addTasks(store, 2);
        store.commit({"test"}, systemTime(), [&](Store::Writer& writer) {
            const auto file = [&](size_t task, const QString& name) {
                return ArtifactRecord::madeBy(tasks[task], name, {}, 0, systemTime());
            };
            const ArtifactRecord passed = file(0, "passed");
            writer.add(passed);
            writer.move(passed, ArtifactMove::Pass);
            writer.add(file(1, "checking"));
            ArtifactRecord standIn = file(1, "stand-in");
            standIn.id = ArtifactRecord::standInFor(standIn.id);
            writer.add(standIn);
        });
        const auto found = [&](const OwnArtifacts& wanted) {
            QStringList names;
            for (const ArtifactRecord& each : store.artifactsRequestedBy(agent(), wanted, {}, 10))
                names << each.name;
            names.sort();
            return names.join(' ');
        };
        QCOMPARE(found({}), "checking passed stand-in");
        QCOMPARE(found({tasks[0].id}), "passed");
        QCOMPARE(found({{}, ArtifactState::Candidate}), "passed stand-in");
        QCOMPARE(found({tasks[0].id, ArtifactState::Checking}), "");
    }

    void whoIsActiveFollowsEachCommitAndNoOther()
    {
        const Sandpit pit;
        Store store(madeHome(pit), systemTime());
        QVERIFY(store.activePrincipals().empty());
        addTasks(store, 0);
        QCOMPARE(store.activePrincipals().size(), 1);
        const auto remove
            = [](Store::Writer& writer) { writer.put(Principal{.id = "agent-1", .name = "agent"}); };
        const auto removeAndFail = [&](Store::Writer& writer) {
            remove(writer);
            writer.add(PolicyRecord{"missing", "p", 1});
        };
        QVERIFY_THROWS_EXCEPTION(StoreFailure, store.commit({"test"}, systemTime(), removeAndFail));
        QCOMPARE(store.activePrincipals().size(), 1);
        store.commit({"test"}, systemTime(), remove);
        QVERIFY(store.activePrincipals().empty());
    }

    void namesAreFoldedWithoutAccentsAndOldOnesAgain()
    {
        QCOMPARE(QueueSearch::folded("Zoë’s CAFÉ ﬁle №5 İ"), "zoe’s cafe file no5 i");
        QCOMPARE(QueueSearch::folded("किताब ガス 한국"), "किताब ガス 한국");

        const Sandpit pit;
        Database database(pit.path("test.sqlite"));
        migrate(database, schemaMigrations().first(1));
        database.select("PRAGMA foreign_keys = OFF");
        Row row;
        for (const Row& column : database.select("PRAGMA table_info(artifacts)"))
            row[column["name"].toString()] = "";
        row["folded_name"] = "café.csv";
        database.transact([&] { database.insert("artifacts", row); });
        migrate(database, schemaMigrations());
        foldNamesIfDue(database);
        QCOMPARE(database.count("artifacts WHERE folded_name = 'cafe.csv'", {}), 1);
    }

    void theLogIsSearchedInAnyCaseAndNoCharacterIsSpecial()
    {
        const Sandpit pit;
        Store store(madeHome(pit), systemTime());
        store.commit({"test", "acme", {}, {{"display_name", "Émile [a-c]^*? 50%_"}}}, systemTime());
        const auto finds = [&](const QString& part) {
            return !store.log().search({{"acme"}, {}, {part}}, 0, 10, 10).empty();
        };
        for (const char* part : {"Émile", "éMILE", "émile [A-c]^*?", "MILE", "50%_"})
            QVERIFY2(finds(part), part);
        for (const char* part : {"É*le", "É?ile", "É[m]ile", "m%e", "m_le"})
            QVERIFY2(!finds(part), part);
    }

    void aStatementCanBeAskedAgainWhileItIsRead()
    {
        const Sandpit pit;
        const Database database(pit.path("test.sqlite"));
        const QString sql = "SELECT value FROM json_each('[1, 2, 3]')";
        size_t pairs = 0;
        database.forEach(sql, {},
                         [&](const Row&) { pairs += pairs < 100 ? database.select(sql).size() : 0; });
        QCOMPARE(pairs, 9);
    }

    void aDumpGivesBackEveryCharacterAndDigit()
    {
        const Sandpit pit;
        Database database(pit.path("first.sqlite"));
        migrate(database, schemaMigrations());
        const Row row{{"id", QString("a\"\\\n\u2028😀") + QChar(0) + QChar(1) + "z"},
                      {"folders", "[\"12\"]"},
                      {"max_cells", qint64{-1}},
                      {"max_bytes", std::numeric_limits<qint64>::max()}};
        QByteArray dump;
        database.transact([&] {
            database.insert("tenants", row);
            dumpDatabase(database, [&](QByteArrayView line) -> Result<> {
                dump.append(line);
                return {};
            });
        });
        loadDatabase(pit.write("dump", dump), pit.path("second.sqlite"));
        QCOMPARE(Database(pit.path("second.sqlite")).select("SELECT * FROM tenants").at(0), row);
    }

    void aRestoreKeepsRequestsThatWereMadeBeforeAnyTask()
    {
        const Sandpit before;
        const Sandpit after;
        Store restored(madeHome(before), systemTime());
        Store later(madeHome(after), systemTime());
        addTasks(later, 0);
        later.commit({"test"}, systemTime(), [](Store::Writer& writer) {
            writer.put(AskRecord{.id = QString("ask-1"), .tenant = "acme", .askerId = "agent-1"});
        });
        restored.carryOver(later);
        QCOMPARE(restored.asks({"acme"}, true, {}, 10).size(), 1);
    }

    void aDraftOfAStoredBlobKeepsItAndTakesNoMore()
    {
        const Sandpit pit;
        const Blobs blobs = must(Blobs::in(pit.path("blobs")));
        const Digest digest = must(blobs.put("abc"));
        const auto eraseAll = [&] { blobs.eraseDoubted([](const Digest&) { return false; }); };
        auto held = must(blobs.draftOf(digest));
        eraseAll();
        QCOMPARE(must(held->finish()), digest);
        QVERIFY(!held->write("d"));
        QCOMPARE(must(blobs.read(digest)), "abc");
        held.reset();
        eraseAll();
        QVERIFY(!blobs.draftOf(digest));
    }
};

const bool kQueriesSuite = registerSuite<QueriesTest>();

} // namespace countersign::test

#include "QueriesTest.moc"
