#include "crypto/Checkpoint.h"
#include "crypto/Merkle.h"
#include "crypto/Seal.h"
#include "decision/Envelope.h"
#include "support/Suite.h"

#include <QJsonDocument>

#include <bit>
#include <span>

namespace countersign::test {

class SignaturesTest : public QObject {
    Q_OBJECT

    static SigningKey keyCountingFrom(char first)
    {
        QByteArray seed(32, '\0');
        std::iota(seed.begin(), seed.end(), first);
        return must(SigningKey::fromSeed(seed));
    }

    /// RFC 6962's own definition, to hold the frontier to.
    static Digest rootByDefinition(std::span<const Digest> leaves)
    {
        if (leaves.size() == 1)
            return leaves.front();
        const size_t split = std::bit_floor(leaves.size() - 1);
        return Digest::of(QByteArray('\x01' + rootByDefinition(leaves.first(split)).bytes()
                                     + rootByDefinition(leaves.subspan(split)).bytes()));
    }

private slots:
    void keysMatchWhatOtherToolsPrint()
    {
        const PublicKey key = keyCountingFrom(0).publicKey();
        QCOMPARE(key.fingerprint(), "SHA256:lbmsoA0yIEcEiVDRnMWuzm+nV+3ZEEpVIURqFoeSspg");
        VERIFY_CONTAINS(key.pem(), "\nMCowBQYDK2VwAyEAA6EHv/POEL4dcN0Y50vAmWfk1jCbpQ1fHdyGZBJVMbg=\n");
        QVERIFY(PublicKey::fromPem(key.pem().replace("\n", "\r\n")) == key);
        QVERIFY(!PublicKey::fromPem(key.pem().replace("MCowBQYDK2Vw", "MCowBQYDK2Vu"))); // X25519.
    }

    void signsWhatDsseSpecifies()
    {
        QCOMPARE(Envelope::preAuthenticationEncoding("{}"), "DSSEv1 28 application/vnd.in-toto+json 2 {}");
    }

    void checkpointsMatchAKnownNote()
    {
        MerkleFrontier tree;
        for (const char* entry : {"a", "b", "c"})
            tree.append(MerkleFrontier::leafHash(entry));
        const SigningKey key = keyCountingFrom(0x20);
        const QString note = Checkpoint{"example.com/log", tree.size(), tree.root()}.sign(key);
        QCOMPARE(note, "example.com/log\n3\nNmQuc8JUCrEh46a/lUWwokmCzYMOsT080Z3jzmwCHsE=\n\n— "
                       "example.com/log 3kKI+wInN+kK+BTFlK1vIKOVLBhr07hXNDNkueVd75Lrgx"
                       "QgMuHtLg88wa7n0z6Ihjn+vPE20uGzrLtJ8fUOa32DdQw=\n");
        QCOMPARE(codeOf(Checkpoint::verify(note, "example.com/log", key.publicKey())), "ok");
        QCOMPARE(codeOf(Checkpoint::verify(QString(note).replace("\n3\n", "\n2\n"), "example.com/log",
                                           key.publicKey())),
                 "audit.broken");
    }

    void theFrontierAgreesWithTheDefinitionAtEverySize()
    {
        std::vector<Digest> leaves;
        MerkleFrontier tree;
        for (int size = 1; size <= 130; ++size) {
            leaves.push_back(MerkleFrontier::leafHash(QByteArray::number(size)));
            tree = must(MerkleFrontier::restore(tree.size(), tree.save()));
            tree.append(leaves.back());
            QCOMPARE(tree.root().hex(), rootByDefinition(leaves).hex());
        }
    }

    void aSealOpensOnlyWithItsPassphrase()
    {
        const QJsonObject sealed = must(sealWithPassphrase("secret", "long enough"));
        QCOMPARE(must(openWithPassphrase(sealed, "long enough")), "secret");
        QCOMPARE(codeOf(openWithPassphrase(sealed, "long enougH")), "key.unavailable");
        QCOMPARE(codeOf(sealWithPassphrase("secret", "7 chars")), "usage");
    }

    void opensOnlyAnExactStatement_data()
    {
        QTest::addColumn<QByteArray>("from");
        QTest::addColumn<QByteArray>("to");
        QTest::addColumn<QString>("expected");
        const auto row = [](const char* name, const char* from, const char* to,
                            const char* expected = "approval.signature") {
            QTest::newRow(name) << QByteArray(from) << QByteArray(to) << QString(expected);
        };
        row("other spacing", R"("size":7)", R"("size" : 7)", "ok");
        row("unknown field", R"("size":7)", R"("size":7,"extra":1)");
        row("repeated field", R"("size":7)", R"("size":8,"size":7)");
        row("missing field", R"("size":7,)", "");
        row("fraction", R"("size":7)", R"("size":7.0)");
        row("number as text", R"("size":7)", R"("size":"7")");
        row("another predicate", "decision:v1", "decision:v2");
        row("unknown action", R"("approve")", R"("bless")");
        row("second subject", R"("subject":[)", R"("subject":[{},)");
    }

    void opensOnlyAnExactStatement()
    {
        QFETCH(QByteArray, from);
        QFETCH(QByteArray, to);
        const SigningKey key = SigningKey::generate();
        const QByteArray payload = Statement{.binding = {.size = 7}}.serialize().replace(from, to);
        QTEST(codeOf(must(Envelope::parse(Envelope::sign(payload, key).serialize())).open(key.publicKey())),
              "expected");
    }
};

const bool kSignaturesSuite = registerSuite<SignaturesTest>();

} // namespace countersign::test

#include "SignaturesTest.moc"
