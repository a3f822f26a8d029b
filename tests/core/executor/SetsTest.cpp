#include "support/Sets.h"

#include "operations/Audit.h"
#include "operations/Backups.h"
#include "operations/Pauses.h"
#include "operations/Receipts.h"
#include "operations/Witness.h"
#include "store/Store.h"
#include "support/Website.h"

namespace countersign::test {

/// Files that are signed for once, and delivered as one thing.
class SetsTest : public QObject {
    Q_OBJECT

    static FileContents pack(const QByteArray& week = "one")
    {
        return {{"a.txt", "first of week " + week + '\n'},
                {"b ü.txt", "second of week " + week + '\n'},
                {"notes.md", "See [the first](a.txt), for week " + week + ".\n"}};
    }

    static DeliveryView relayed(const Installation& site, const QStringList& ids,
                                const QString& approver = "analyst-1")
    {
        Caller client = site.as(approver);
        return must(relayApproval(client, must(setApproval(site, ids, approver))));
    }

    static DeliveryView settled(const Installation& site, const DeliveryView& delivery)
    {
        Caller analyst = site.as("analyst-1");
        return must(awaitDelivery(analyst, delivery.id));
    }

    static QString statesOf(const Installation& site, const QStringList& ids)
    {
        QStringList states;
        for (const QString& id : ids)
            states << site.show(id).value("state").toString();
        return states.join(' ');
    }

    static bool isInboxEmpty(const Installation& site)
    {
        return QDir(site.path("inbox")).isEmpty(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot);
    }

private slots:
    void initTestCase() { qputenv("XDG_STATE_HOME", m_state.path().toUtf8()); }

    void eachSetGetsAFolderOfItsOwnAndItsFilesKeepTheirNames()
    {
        const Installation site;
        site.apply(takingSets(site));
        QStringList folders;
        for (const char* week : {"one", "two"}) {
            const QStringList ids = makeSet(site, pack(week));
            const DeliveryView delivery = settled(site, relayed(site, {ids[2], ids[0], ids[1]}));
            QCOMPARE(delivery.state, DeliveryState::Verified);
            QCOMPARE(delivery.artifacts(), ids);
            QCOMPARE(filesBelow(site.path("inbox/" + delivery.name)), pack(week));
            QCOMPARE(statesOf(site, ids), "approved approved approved");
            const QJsonObject last = site.show(ids[2]);
            QCOMPARE(last["deliveries"][0]["id"], delivery.id);
            QCOMPARE(last["decisions"][0]["reason"], "They belong together");
            QCOMPARE(codeOf(setApproval(site, ids)), "approval.spent");
            QCOMPARE(codeOf(setApproval(site, {ids[1]})), "approval.spent");
            folders << delivery.name;
        }
        QVERIFY2(folders[0].contains(QRegularExpression(R"(^Weekly pack \d{4}-\d\d-\d\d$)")),
                 qPrintable(folders[0]));
        QVERIFY(folders[1].startsWith("Weekly pack 2") && folders[0] != folders[1]);
        QCOMPARE(filesBelow(site.path("inbox")).size(), 6);
        QCOMPARE(must(site.as("analyst-1").list("delivery.list")).size(), 2);
    }

    void aTitleCannotLeadOutOfTheFolder()
    {
        const Installation site;
        site.apply(takingSets(site));
        TaskRequest request;
        request.title = "../../Q1: 100% \"done\"?";
        QStringList ids;
        for (const QJsonObject& file : objectsOf(site.run(codeWriting(pack()), request).value("artifacts")))
            ids << file["id"].toString();
        const DeliveryView delivery = settled(site, relayed(site, ids));
        QVERIFY2(delivery.name.startsWith("Q1 100 done 2"), qPrintable(delivery.name));
        QCOMPARE(filesBelow(site.path("inbox/" + delivery.name)), pack());
    }

    void anythingWrongWithOneFileSendsNothing()
    {
        const Installation site;
        site.apply(takingSets(site));
        const QStringList ids = makeSet(site, pack());
        const QStringList others = makeSet(site, pack("two"));
        const Statement sound = must(setApproval(site, ids));
        const Statement other = must(setApproval(site, others));
        const auto refusalOf = [&](const std::function<void(Statement&, FurtherSubject&)>& change) {
            Statement changed = sound;
            change(changed, changed.further.back());
            return codeOf(site.relay(changed));
        };
        QCOMPARE(refusalOf([](auto&, auto& last) { last.digest = {}; }), "approval.payload");
        QCOMPARE(refusalOf([](auto&, auto& last) { last.name = "other.md"; }), "approval.payload");
        QCOMPARE(refusalOf([](auto&, auto& last) { ++last.binding.size; }), "approval.payload");
        QCOMPARE(refusalOf([](auto&, auto& last) { last.binding.findings = {}; }), "approval.payload");
        QCOMPARE(refusalOf([](auto&, auto& last) { last.binding.policy = {}; }), "approval.policy_changed");
        QCOMPARE(refusalOf([](auto&, auto& last) { last.binding.epoch = "00"; }), "approval.policy_changed");
        QCOMPARE(refusalOf([&](auto&, auto& last) { last = other.further.back(); }), "approval.payload");
        QCOMPARE(refusalOf([](auto& all, auto&) { all.binding.destination += "below/"; }),
                 "approval.destination");
        QCOMPARE(refusalOf([](auto& all, auto&) { all.binding.destination.chop(1); }),
                 "approval.destination");
        QCOMPARE(refusalOf([](auto& all, auto&) { all.further.clear(); }), "approval.destination");
        QVERIFY(isInboxEmpty(site));
        QCOMPARE(site.settledState(must(site.relay(sound))), "verified");
        QCOMPARE(codeOf(site.relay(other)), "approval.destination"); // Its folder's name has been taken.
    }

    void theOfferSaysWhyASetIsRefused()
    {
        const Website web;
        const Installation site;
        site.apply(takingSets(site));
        FileContents files = pack();
        files["report.csv"] = kReport;
        files["run.txt"] = "#!/bin/sh\nAKIAIOSFODNN7EXAMPLE \xe2\x80\xae hidden\n";
        const QStringList ids = makeSet(site, files);
        QCOMPARE(site.show(ids[4]).value("state"), "quarantined");
        VERIFY_CONTAINS(messageOf(setApproval(site, {ids[0], ids[3]})),
                        "does not send report.csv to \"set\"");
        VERIFY_CONTAINS(messageOf(setApproval(site, {ids[0], ids[4]})), "run.txt: This file is quarantined");
        VERIFY_CONTAINS(messageOf(setApproval(site, {ids[0], ids[0]})),
                        "Two of these files are called a.txt");
        VERIFY_CONTAINS(messageOf(setApproval(site, {ids[0], makeSet(site, pack())[1]})), "different tasks");

        Statement approval = must(setApproval(site, ids.first(2)));
        site.apply(takingSets(site, {}, web.url("/200/in")));
        VERIFY_CONTAINS(messageOf(setApproval(site, ids.first(2))), "Only a folder or a bucket takes a set");
        approval = must(setApproval(site, {ids[0]}));
        const Statement second = must(setApproval(site, {ids[1]}));
        approval.further = {{second.subjectName, second.subjectDigest, second.binding}};
        QCOMPARE(codeOf(site.relay(approval)), "approval.destination");
        QVERIFY(web.lines().isEmpty());
    }

    void twoApproversMustSignTheSameSet()
    {
        const Installation site;
        site.apply(takingSets(site, "approvals = 2"));
        const QStringList ids = makeSet(site, pack());
        const Statement fewer = must(setApproval(site, ids.first(2), "analyst-2"));
        const Statement alone = must(setApproval(site, {ids[2]}, "analyst-2"));
        const DeliveryView waiting = relayed(site, ids);
        QCOMPARE(fewer.binding.destination, waiting.destination);
        QCOMPARE(codeOf(site.relay(fewer, "analyst-2")), "approval.payload");
        QCOMPARE(codeOf(site.relay(alone, "analyst-2")), "approval.payload");
        QCOMPARE(codeOf(setApproval(site, ids)), "approval.spent");
        QCOMPARE(must(site.as("analyst-1").list("queue.list")).size(), 0);
        QCOMPARE(must(site.as("analyst-2").list("queue.list")).size(), 3);
        QVERIFY(isInboxEmpty(site));

        const DeliveryView sent = settled(site, relayed(site, ids, "analyst-2"));
        QCOMPARE(sent.id, waiting.id);
        QCOMPARE(sent.approvers, (QStringList{"analyst-1", "analyst-2"}));
        QCOMPARE(filesBelow(site.path("inbox/" + sent.name)), pack());
    }

    void whateverVoidsOneFileStopsTheSet_data()
    {
        QTest::addColumn<QString>("states");
        QTest::newRow("revoke") << "candidate candidate candidate";
        QTest::newRow("expiry") << "candidate candidate candidate";
        QTest::newRow("reject") << "candidate candidate rejected";
        QTest::newRow("return") << "candidate candidate returned";
        QTest::newRow("new version") << "candidate candidate superseded";
        QTest::newRow("a pause") << "quarantined quarantined quarantined";
    }

    void whateverVoidsOneFileStopsTheSet()
    {
        const QString cause = QTest::currentDataTag();
        const Installation site;
        site.apply(takingSets(site, "hold = '5m'"));
        const QStringList ids = makeSet(site, pack());
        Statement approval = must(setApproval(site, ids));
        if (cause == "expiry")
            approval.expires = systemTime() + 3s;
        const QJsonObject delivery = must(site.relay(approval));
        QCOMPARE(delivery["state"], "waiting");

        Caller owner = site.as("owner");
        TaskRequest newVersion;
        newVersion.supersedes = ids[2];
        if (const auto action = fromName<Action>(cause))
            must(submitVerdict(owner, must(Review::fetch(owner, ids[2])), *action, "Second thoughts"));
        else if (cause == "new version")
            site.run(codeWriting({{"notes.md", "Better.\n"}}), newVersion);
        else if (cause == "a pause")
            must(pauseWork(owner, {"acme"}, "A drill"));
        QCOMPARE(site.settledState(delivery), "cancelled");
        QTEST(statesOf(site, ids), "states");
        QVERIFY(isInboxEmpty(site));
    }

    void aHeldSetIsSearchedForANewSecretInEveryFile()
    {
        const Installation site;
        site.apply(takingSets(site, "hold = '3s'"));
        const QStringList ids
            = makeSet(site, {{"a.txt", "Plain.\n"}, {"b.txt", "It is plum-orchard-lantern.\n"}});
        const DeliveryView held = relayed(site, ids);
        Caller admin = site.as("admin");
        must(setSecret(admin, "acme", "key", "plum-orchard-lantern"));
        QCOMPARE(settled(site, held).state, DeliveryState::Cancelled);
        QCOMPARE(statesOf(site, ids), "candidate quarantined");
        QVERIFY(isInboxEmpty(site));
    }

    void oneDamagedFileSendsNoneAndTheSetCanBeTriedAgain()
    {
        const Installation site;
        site.apply(takingSets(site));
        const QStringList ids = makeSet(site, pack());
        const QByteArray notes = pack().last();
        QVERIFY(QFile::remove(site.path("home/blobs/" + Digest::of(notes).hex())));
        site.write("home/blobs/" + Digest::of(notes).hex(), "rot");
        const DeliveryView failed = settled(site, relayed(site, ids));
        QVERIFY(failed.unsent && isInboxEmpty(site));
        QCOMPARE(statesOf(site, ids), "candidate candidate candidate");
        site.write("home/blobs/" + Digest::of(notes).hex(), notes);
        QCOMPARE(settled(site, must(site.as("analyst-1").ask(RetryDelivery{failed.id}))).state,
                 DeliveryState::Verified);
        QCOMPARE(filesBelow(site.path("inbox/" + failed.name)), pack());
    }

    void aRestoreDoubtsAnUnsettledSetUntilAllOfItIsFound()
    {
        const Installation site;
        site.apply(takingSets(site, "hold = '5m'"));
        const QStringList ids = makeSet(site, pack());
        const DeliveryView held = relayed(site, ids);
        Caller owner = site.as("owner");
        must(saveRecoveryKey(owner, site.path("key.txt")));
        must(backUpTo(owner, site.path("backups/first")));
        must(stopExecutor(site.home()));
        {
            const Store store(site.home(), systemTime());
            QVERIFY(store.expiredArtifacts(systemTime() + 24h * 4000, 10).empty());
        }
        QVERIFY(QDir(site.home().path()).removeRecursively());
        must(restoreFrom(site.home(), site.path("backups/first"), {site.path("key.txt")}));

        QCOMPARE(statesOf(site, ids), "approved approved approved");
        Caller analyst = site.as("analyst-1");
        QVERIFY(QDir().mkdir(site.path("inbox/" + held.name)));
        const FileContents files = pack();
        for (const auto& [name, content] : files.asKeyValueRange()) {
            QCOMPARE(must(analyst.ask(ReconcileDelivery{held.id})).state, DeliveryState::Uncertain);
            site.write("inbox/" + held.name + '/' + name, content);
        }
        QCOMPARE(must(analyst.ask(ReconcileDelivery{held.id})).state, DeliveryState::Verified);
    }

    void aSetWithACopyOutlastsARestoreThatLacksTheCopy()
    {
        const Installation site;
        site.apply(takingSets(site));
        const QStringList ids = makeSet(site, pack());
        Caller owner = site.as("owner");
        must(backUpTo(owner, site.path("backups/first")));
        const ArtifactView copy
            = must(redact(owner, must(Review::fetch(owner, ids[0])).artifact, {.words = {"first"}}));
        const DeliveryView sent = settled(site, relayed(site, {copy.id, ids[1], ids[2]}));
        QCOMPARE(sent.state, DeliveryState::Verified);
        QCOMPARE(sent.artifact, copy.id);
        QCOMPARE(statesOf(site, ids), "superseded approved approved");

        QCOMPARE(must(restoreFrom(site.home(), site.path("backups/first"), {.client = &owner}))
                     .deliveriesLeftBehind,
                 QStringList{sent.id});
        QCOMPARE(codeOf(setApproval(site, ids.last(2))), "approval.spent");
        Caller analyst = site.as("analyst-1");
        must(checkReceipt(must(analyst.ask(GetReceipt{sent.id})), must(logKeyOf(analyst)),
                          site.path("inbox/" + sent.name)));
    }

    void aReceiptCoversTheFolderAndEachFileInIt()
    {
        const Installation site;
        site.apply(takingSets(site));
        const QStringList ids = makeSet(site, pack());
        const DeliveryView sent = settled(site, relayed(site, ids));
        Caller analyst = site.as("analyst-1");
        const QJsonObject receipt = must(analyst.ask(GetReceipt{sent.id}));
        const PublicKey key = must(logKeyOf(analyst));
        const QString folder = "inbox/" + sent.name;
        const auto checked = [&](const QString& path) { return checkReceipt(receipt, key, site.path(path)); };
        QCOMPARE(must(checked(folder)).sha256, sent.sha256);
        QCOMPARE(must(checked(folder + "/notes.md")).name, "notes.md");
        site.write(folder + "/extra.txt", "More");
        VERIFY_CONTAINS(messageOf(checked(folder)), "extra.txt is not part of the set");
        QCOMPARE(codeOf(checked(folder + "/extra.txt")), "approval.payload");
        QVERIFY(QFile::remove(site.path(folder + "/notes.md")));
        VERIFY_CONTAINS(messageOf(checked(folder)), "notes.md is missing");

        ListAudit story;
        story.story = ids[2];
        const QByteArray told = QJsonDocument(encode(must(analyst.list(story))).toArray()).toJson();
        QVERIFY(told.contains("artifact.approved") && told.contains("delivery.verified"));
        QVERIFY(!told.contains("Weekly") && !told.contains("notes.md"));
    }

    void thoseWhoMayNotSeeNamesLearnNoneFromASet()
    {
        const Installation site;
        PolicyParts parts = takingSets(site);
        parts.execution = "shares = 'nothing'";
        site.apply(parts);
        const DeliveryView sent = settled(site, relayed(site, makeSet(site, pack())));
        for (const char* viewer : {"agent", "support"}) {
            const QByteArray said
                = QJsonDocument(must(site.as(viewer).call("delivery.get", {{"id", sent.id}}))).toJson();
            QVERIFY2(!said.contains("notes") && (said.contains("Weekly") == (viewer == QString("agent"))),
                     said);
        }
    }

private:
    QTemporaryDir m_state;
};

const bool kSetsSuite = registerSuite<SetsTest>();

} // namespace countersign::test

#include "SetsTest.moc"
