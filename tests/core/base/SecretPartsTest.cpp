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
        row("an escaped password", "postgresql://purchasing:made%40up%2Fpw@db01.example/erp", "made@up/pw",
            "purchasing");
        row("an escaped signature", "sv=2024-11-04&sig=madeup%2Bsig%3D", "madeup+sig=", "2024-11-04");
        row("braces", "Uid=purchasing;Pwd={made;up!!pw};Encrypt=yes", "made;up!!pw", "purchasing");
        row("a key as the user", "Madeup7Kp2Qr9Lm4Nv8:x", "Madeup7Kp2Qr9Lm4Nv8", "x");
        row("a token as the user", "https://madeup_7Kp2Qr9Lm4Nv8@git.example/repository",
            "madeup_7Kp2Qr9Lm4Nv8", "repository");
        row("a long user's name", "purchasing-robot-2024:madeup-pw", "madeup-pw", "purchasing-robot-2024");
        row("netrc", "machine db01.example\n login purchasing\n password madeup-pw\n", "madeup-pw",
            "purchasing");
        row("pgpass", R"(db01.example:5432:inventory:purchasing:made\:up-pw)", "made:up-pw", "inventory");
        row("an env file", "SORT_KEY=customer_id\nAPI_KEY=madeup_key\n", "madeup_key", "customer_id");
        row("another key", "SORT_KEY=customer_id\nSIGNING_KEY=madeup81d4\n", "madeup81d4", "customer_id");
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
