#include "secrets/SecretParts.h"

#include "support/Suite.h"

namespace countersign::test {

/// Which parts of a stored secret are looked for by themselves.
class SecretPartsTest : public QObject {
    Q_OBJECT

private slots:
    void aPartThatWouldLetSomeoneInIsFoundAndANameIsNot_data()
    {
        QTest::addColumn<QByteArray>("secret");
        QTest::addColumn<QByteArray>("part");
        QTest::addColumn<QByteArray>("name");
        const auto row = [](const char* title, const QByteArray& secret, const QByteArray& part,
                            const QByteArray& name) { QTest::newRow(title) << secret << part << name; };
        row("bearer", "Bearer madeuptoken", "madeuptoken", "Bearer");
        row("another scheme", "SSWS 00madeup_token", "00madeup_token", "SSWS");
        row("a whole header", "Authorization: Bearer madeup.token", "madeup.token", "Authorization");
        row("a pair", "store-user:made/up+secret", "made/up+secret", "store-user");
        row("a triple's secret", "store-user:madeupsecret:madeuptoken==", "madeupsecret", "store-user");
        row("a triple's token", "store-user:madeupsecret:madeuptoken==", "madeuptoken==", "store-user");
        row("basic", "Basic " + QByteArray("purchasing:made up words").toBase64(), "made up words",
            "purchasing");
        row("an address", "postgresql://purchasing:madeup-pw@db01.example/erp", "madeup-pw", "db01.example");
        row("a webhook", "https://chat.example/services/T01/madeup81d4fae77dec", "madeup81d4fae77dec",
            "services");
        row("a connection string", "Server=db01.example;User=purchasing;Password=madeup-pw;", "madeup-pw",
            "purchasing");
        row("JSON", R"({"client_id": "purchasing", "client_secret": "made up pw"})", "made up pw",
            "purchasing");
        row("a cookie", "language=portuguese; sessionid=madeup81d4", "madeup81d4", "portuguese");
        row("stray space", " madeuptoken\n", "madeuptoken", "madeup");
        row("a passphrase", "correct international", "correct international", "international");
    }

    void aPartThatWouldLetSomeoneInIsFoundAndANameIsNot()
    {
        QFETCH(QByteArray, secret);
        QFETCH(QByteArray, part);
        QFETCH(QByteArray, name);
        const QByteArrayList parts = partsOfSecret(secret);
        QCOMPARE(parts.front(), secret);
        QVERIFY2(parts.contains(part), parts.join('|'));
        QVERIFY2(!parts.contains(name), parts.join('|'));
    }
};

const bool kSecretPartsSuite = registerSuite<SecretPartsTest>();

} // namespace countersign::test

#include "SecretPartsTest.moc"
