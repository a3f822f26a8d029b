#include "support/Sets.h"
#include "support/Website.h"

#include <QStandardPaths>

namespace countersign::test {

/// How a set reaches a bucket.
class BucketSetTest : public QObject {
    Q_OBJECT

    static constexpr const char* kTaken = "HTTP/1.1 204 Done\r\n\r\n";

    static QStringList prepare(const Installation& site, const QString& endpoint)
    {
        site.apply(takingSets(site, "secret = 'key'", "s3://reports/packs/?endpoint=" + endpoint));
        Caller admin = site.as("admin");
        must(setSecret(admin, "acme", "key", QByteArray("TESTKEY:") + Service::kSecret));
        return makeSet(site, {{"a.txt", "first\n"}, {"b.txt", "second\n"}});
    }

    static DeliveryView deliver(const Installation& site, const QStringList& ids)
    {
        Caller analyst = site.as("analyst-1");
        return must(awaitDelivery(analyst, must(relayApproval(analyst, must(setApproval(site, ids)))).id));
    }

    static QString written(const Website& store)
    {
        return store.lines().filter("PUT").replaceInStrings(QRegularExpression(".*/"), "").join(' ');
    }

private slots:
    void theManifestIsWrittenLast()
    {
        const Website store;
        const Installation site;
        for (const char* name : {"a.txt", "b.txt", kManifestName})
            store.putRaw(name, kTaken);
        const DeliveryView sent = deliver(site, prepare(site, store.url({})));
        QCOMPARE(sent.state, DeliveryState::Accepted);
        QCOMPARE(written(store), "a.txt b.txt .manifest.json");
        const QJsonValue manifest = store.heard().at(store.heard().size() - 2);
        VERIFY_CONTAINS(manifest["line"].toString(), "PUT /reports/packs/Weekly%20pack%202");
        QCOMPARE(Digest::of(manifest["body"].toString().toUtf8()), sent.sha256);
        VERIFY_CONTAINS(manifest["body"].toString(), Digest::of(QByteArray("second\n")).hex());
    }

    void aPartOfASetIsUncertainAndHasNoManifest()
    {
        const Website store;
        const Installation site;
        store.putRaw("a.txt", kTaken);
        const QStringList ids = prepare(site, store.url({}));
        const DeliveryView part = deliver(site, ids);
        QCOMPARE(part.state, DeliveryState::Uncertain);
        VERIFY_CONTAINS(part.detail, "1 of its 2 files");
        QCOMPARE(written(store), "a.txt b.txt");
        QCOMPARE(codeOf(setApproval(site, {ids[1]})), "delivery.uncertain");

        Caller analyst = site.as("analyst-1");
        QCOMPARE(codeOf(analyst.ask(RetryDelivery{part.id})), "delivery.uncertain");
        must(markDelivery(analyst, part, Action::MarkLost, "Only one is there"));
        // The same set may complete it, and no other may mix with it.
        QCOMPARE(must(setApproval(site, ids)).binding.destination, part.destination);
        QVERIFY(
            must(setApproval(site, makeSet(site, {{"c.txt", "c\n"}, {"d.txt", "d\n"}}))).binding.destination
            != part.destination);
    }

    void aSetIsFoundOnlyWithItsManifest()
    {
        const Website store;
        const Installation site;
        store.put("a.txt", "first\n");
        store.put("b.txt", "second\n");
        const DeliveryView part = deliver(site, prepare(site, store.url({})));
        Caller analyst = site.as("analyst-1");
        QCOMPARE(must(analyst.ask(ReconcileDelivery{part.id})).state, DeliveryState::Uncertain);
        store.put(kManifestName, manifestOf(orEmpty(part.files)));
        QCOMPARE(must(analyst.ask(ReconcileDelivery{part.id})).state, DeliveryState::Verified);
    }

    void anotherFileUnderAnyOfItsNamesStopsItBeforeTheFirst()
    {
        const Website store;
        const Installation site;
        store.put("b.txt", "theirs\n");
        const QStringList ids = prepare(site, store.url({}));
        const DeliveryView refused = deliver(site, ids);
        QCOMPARE(refused.state, DeliveryState::Failed);
        QCOMPARE(written(store), "");
        QVERIFY(must(setApproval(site, ids)).binding.destination != refused.destination);
    }

    void aRealStoreTakesItAndGivesItBack()
    {
        if (QStandardPaths::findExecutable("weed").isEmpty())
            QSKIP("This needs SeaweedFS's weed on the PATH.");
        const Service s3("servers.py", "s3");
        const Installation site;
        QCOMPARE(deliver(site, prepare(site, "http://" + s3.pair())).detail,
                 "It arrived, and was read back unchanged.");
    }
};

const bool kBucketSetSuite = registerSuite<BucketSetTest>();

} // namespace countersign::test

#include "BucketSetTest.moc"
