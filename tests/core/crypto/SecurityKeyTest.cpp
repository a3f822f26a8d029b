#include "decision/Envelope.h"
#include "support/DummyKey.h"
#include "support/Installation.h"

#include <QProcess>

namespace countersign::test {

/// Signatures that OpenSSH made, as the executor reads them.
class SecurityKeyTest : public QObject {
    Q_OBJECT

    DummyKey m_device;
    Sandpit m_site;

    static QByteArray printedByKeygen(const QStringList& arguments,
                                      const QString& input = QProcess::nullDevice())
    {
        QProcess keygen;
        keygen.setStandardInputFile(input);
        keygen.start("ssh-keygen", arguments);
        keygen.waitForFinished();
        return keygen.readAllStandardOutput();
    }

private slots:
    void initTestCase()
    {
        NEEDS_DUMMY_KEY();
        must(makePrivateFolder(m_site.home().path()));
    }

    void aTouchHoldsForItsOwnBytesAlone()
    {
        for (const SecurityKeyKind kind : {SecurityKeyKind::Ed25519, SecurityKeyKind::Ecdsa}) {
            const SecurityKey key = must(makeSecurityKey(m_site.home(), kind));
            QCOMPARE(must(SecurityKey::parse(key.text() + " a comment\n")), key);
            VERIFY_CONTAINS(printedByKeygen({"-l", "-f", m_site.write("key.pub", key.text().toLatin1())}),
                            ' ' + key.fingerprint() + ' ');

            const QByteArray signature = must(touch(m_site.home(), key, "Send it"));
            QCOMPARE(must(SecurityKey::thatWasTouchedFor("Send it", signature)), key);
            QCOMPARE(codeOf(SecurityKey::thatWasTouchedFor("Send it.", signature)), "approval.presence");
            QVERIFY(!SecurityKey::thatWasTouchedFor("Send it", signature + '\0'));
            for (qsizetype at = 0; at < signature.size(); ++at) {
                QByteArray changed = signature;
                changed[at] = static_cast<char>(changed[at] ^ (1 << (at % 8)));
                QVERIFY2(!SecurityKey::thatWasTouchedFor("Send it", changed)
                             && !SecurityKey::thatWasTouchedFor("Send it", signature.first(at)),
                         QByteArray::number(at));
            }
        }
    }

    void aSignatureWithNoTouchIsRefusedThoughOpenSshPassesIt()
    {
        const QByteArray signature
            = must(touch(m_site.home(), m_device.makeUntouched(m_site.home()), "Send it"));
        const QString armoured = m_site.write("sig", "-----BEGIN SSH SIGNATURE-----\n" + signature.toBase64()
                                                         + "\n-----END SSH SIGNATURE-----\n");
        VERIFY_CONTAINS(
            printedByKeygen({"-Y", "check-novalidate", "-n", SecurityKey::kNamespace, "-s", armoured},
                            m_site.write("message", "Send it")),
            "Good");
        QCOMPARE(codeOf(SecurityKey::thatWasTouchedFor("Send it", signature)), "approval.presence");
    }

    void neitherAnotherPurposeNorAnOrdinaryKeyWillDo()
    {
        const auto outcomeWith = [&](const QString& type, const QString& purpose) {
            const QString handle = m_site.path(type + purpose);
            printedByKeygen({"-q", "-t", type, "-N", "", "-f", handle});
            const QString armoured = printedByKeygen({"-Y", "sign", "-n", purpose, "-f", handle},
                                                     m_site.write("message", "Send it"));
            return codeOf(SecurityKey::parse(must(readSmallFile(handle + ".pub", kMiB)))) + ' '
                   + codeOf(SecurityKey::thatWasTouchedFor(
                       "Send it", QByteArray::fromBase64(armoured.section("-----", 2, 2).toLatin1())));
        };
        QCOMPARE(outcomeWith("ed25519-sk", "countersign"), "ok ok");
        QCOMPARE(outcomeWith("ed25519-sk", "git"), "ok approval.presence");
        QCOMPARE(outcomeWith("ed25519", "countersign"), "input.invalid approval.presence");
    }

    void aKeyThatIsNotThereSignsNothing()
    {
        const SecurityKey key = must(makeSecurityKey(m_site.home(), SecurityKeyKind::Ed25519));
        QCOMPARE(codeOf(touch(Home(m_site.path("elsewhere")), key, "Send it")), "key.unavailable");
    }
};

const bool kSecurityKeySuite = registerSuite<SecurityKeyTest>();

} // namespace countersign::test

#include "SecurityKeyTest.moc"
