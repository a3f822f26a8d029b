#include "decision/Statement.h"
#include "support/Suite.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace countersign::test {

/// Version 2 of the predicate.
class SetStatementTest : public QObject {
    Q_OBJECT

    static Statement pair()
    {
        return {.subjectName = "a.txt",
                .binding
                = {.artifact = "art-1", .size = 7, .effect = "out", .destination = "file:///srv/pack/"},
                .further
                = {{"b.txt", Digest::of(QByteArray("b")), {.artifact = "art-2", .size = 9, .epoch = "e2"}}}};
    }

private slots:
    void eachFileKeepsItsOwnBindingAndOneFileKeepsVersionOne()
    {
        const QJsonDocument json = QJsonDocument::fromJson(pair().serialize());
        QCOMPARE(json["predicateType"], "urn:countersign:decision:v2");
        QCOMPARE(json["subject"][1]["digest"]["sha256"], Digest::of(QByteArray("b")).hex());
        QCOMPARE(json["predicate"]["files"][1]["epoch"], "e2");
        QVERIFY(must(Statement::parse(pair().serialize())) == pair());

        const QJsonDocument alone = QJsonDocument::fromJson(pair().byFile().at(1).serialize());
        QCOMPARE(alone["predicateType"], "urn:countersign:decision:v1");
        QCOMPARE(alone["predicate"]["size"], 9);
        QCOMPARE(alone["predicate"]["destination"], "file:///srv/pack/");
    }

    void anythingElseIsRefused_data()
    {
        QTest::addColumn<QByteArray>("from");
        QTest::addColumn<QByteArray>("to");
        const auto row = [](const char* name, const QByteArray& from, const QByteArray& to) {
            QTest::newRow(name) << from << to;
        };
        row("under version 1", "decision:v2", "decision:v1");
        row("another action", R"("approve")", R"("reject")");
        row("one name twice", "b.txt", "a.txt");
        row("the same but for case", "a.txt", "B.txt");
        row("out of order", "a.txt", "c.txt");
        row("a path", "b.txt", "b/c.txt");
        row("the manifest's name", "a.txt", kManifestName);
        row("a file with its own destination", R"("size":9)", R"("size":9,"destination":"x")");
        row("a missing field", R"("size":9,)", "");
        row("a binding with no subject", R"("files":[)", R"("files":[{},)");
        row("a field of version 1", R"("files":[)", R"("size":7,"files":[)");
    }

    void anythingElseIsRefused()
    {
        QFETCH(const QByteArray, from);
        QFETCH(const QByteArray, to);
        QVERIFY(pair().serialize().contains(from));
        QCOMPARE(codeOf(Statement::parse(pair().serialize().replace(from, to))), "approval.signature");
    }

    void aSetHasALimit()
    {
        Statement set = pair();
        while (std::ssize(set.further) < kMaxSetFiles - 1)
            set.further.push_back({QString("c%1.txt").arg(100 + set.further.size())});
        QCOMPARE(codeOf(Statement::parse(set.serialize())), "ok");
        set.further.push_back({"d.txt"});
        QCOMPARE(codeOf(Statement::parse(set.serialize())), "approval.signature");
    }
};

const bool kSetStatementSuite = registerSuite<SetStatementTest>();

} // namespace countersign::test

#include "SetStatementTest.moc"
