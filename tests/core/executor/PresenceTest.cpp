#include "decision/Envelope.h"
#include "decision/Receipt.h"
#include "operations/Audit.h"
#include "support/DummyKey.h"
#include "support/Receivers.h"

#include <QStandardPaths>

namespace countersign::test {

/// Approvals that need a touch of a security key, and who may enrol one.
class PresenceTest : public QObject {
    Q_OBJECT

    DummyKey m_device;

    static SecurityKey newKey(const Installation& site, SecurityKeyKind kind = SecurityKeyKind::Ed25519)
    {
        return must(makeSecurityKey(site.home(), kind));
    }

    /// With a touch of exactly that key, or of none, whatever the client would
    /// have asked for.
    static QByteArray envelopeBy(Caller& client, const Statement& statement,
                                 const std::optional<SecurityKey>& touched)
    {
        return must(touched ? signWithTouch(client, statement, touched) : signStatement(client, statement));
    }

    static QString changeBy(const Installation& site, const QString& person, Action action,
                            const QByteArray& document, const std::optional<SecurityKey>& touched = {})
    {
        Caller client = site.as(person);
        Statement statement = draftStatement(client, action, "acme");
        statement.subjectName = nameOf(action);
        statement.subjectDigest = Digest::of(document);
        return codeOf(client.call(nameOf(action),
                                  {{"envelope", QString(envelopeBy(client, statement, touched))}}, document));
    }

    static QString enrol(const Installation& site, const QString& by, const SetSecurityKey& change,
                         const std::optional<SecurityKey>& touched = {})
    {
        return changeBy(site, by, Action::SetSecurityKey, compactJson(encodeObject(change)), touched);
    }

    static Result<QJsonObject> approve(const Installation& site, const Statement& approval,
                                       const std::optional<SecurityKey>& touched)
    {
        Caller signer = site.as(approval.signer);
        return signer.call("approval.relay", {}, envelopeBy(signer, approval, touched));
    }

private slots:
    void initTestCase() { NEEDS_DUMMY_KEY(); }

    void onlyATouchOfTheSignersOwnKeyForThisApprovalWillDo()
    {
        const Installation site({.effect = "presence = true"});
        const Statement approval = site.approval(submitted(site, "report.csv", kReport));
        const SecurityKey own = newKey(site);
        const SecurityKey colleagues = newKey(site);
        const SecurityKey untouched = m_device.makeUntouched(site.home());
        QCOMPARE(codeOf(approve(site, approval, own)),
                 "approval.presence"); // It is not enrolled yet.
        QCOMPARE(enrol(site, "admin", {"analyst-1", untouched}), "ok");
        QCOMPARE(codeOf(approve(site, approval, untouched)), "approval.presence");

        QCOMPARE(enrol(site, "admin", {"analyst-1", own}), "ok");
        QCOMPARE(enrol(site, "admin", {"analyst-2", colleagues}), "ok");
        QCOMPARE(codeOf(approve(site, approval, {})), "approval.presence");
        QCOMPARE(codeOf(approve(site, approval, colleagues)), "approval.presence");
        Caller analyst = site.as("analyst-1");
        const auto relayWithTouch = [&](const SecurityKey& key, const Statement& touchedFor) {
            Envelope envelope = must(Envelope::parse(must(signStatement(analyst, approval))));
            envelope.addTouch(own, must(touch(site.home(), key,
                                              Envelope::preAuthenticationEncoding(touchedFor.serialize()))));
            return analyst.call("approval.relay", {}, envelope.serialize());
        };
        QCOMPARE(codeOf(relayWithTouch(colleagues, approval)), "approval.presence");
        QCOMPARE(codeOf(relayWithTouch(own, site.approval(approval.binding.artifact))), "approval.presence");
        QVERIFY(site.inbox().isEmpty());
        QCOMPARE(site.settledState(must(relayWithTouch(own, approval))), "verified");
    }

    void aReceiptProvesTheTouchAndCosignStillAcceptsIt()
    {
        if (QStandardPaths::findExecutable("cosign").isEmpty())
            QSKIP("This needs cosign on the PATH.");
        const Installation site({.effect = "presence = true"});
        const SecurityKey key = newKey(site, SecurityKeyKind::Ecdsa);
        QCOMPARE(enrol(site, "admin", {"analyst-1", key}), "ok");
        const QJsonObject delivery
            = must(approve(site, site.approval(submitted(site, "report.csv", kReport)), key));
        QCOMPARE(site.settledState(delivery), "verified");
        Caller analyst = site.as("analyst-1");
        QJsonObject receipt = must(analyst.ask(GetReceipt{delivery["id"].toString()}));
        const PublicKey logKey = must(logKeyOf(analyst));
        QCOMPARE(messageOf(VerifiedReceipt::of(receipt, logKey)), "ok");

        QJsonObject approval = receipt.value("approvals")[0].toObject();
        QJsonObject envelope = approval["envelope"].toObject();
        QCOMPARE(envelope["signatures"].toArray().size(), 2);
        QCOMPARE(QProcess::execute("env", {"HOME=" + site.path({}), "cosign", "verify-blob-attestation",
                                           "--insecure-ignore-tlog=true", "--type",
                                           "urn:countersign:decision:v1", "--key",
                                           site.write("key.pem", site.publicKey("analyst-1").pem().toUtf8()),
                                           "--signature", site.write("approval.json", compactJson(envelope)),
                                           site.path("inbox/report.csv")}),
                 0);

        envelope["signatures"] = QJsonArray{envelope.value("signatures")[0]};
        approval["envelope"] = envelope;
        receipt["approvals"] = QJsonArray{approval};
        QCOMPARE(codeOf(VerifiedReceipt::of(receipt, logKey)), "approval.presence");
    }

    void aTouchIsVoidOnceItsKeyIsGoneAndALaxerPolicyWaivesNone()
    {
        const Installation site({.effect = "presence = true\nhold = '5m'"});
        const SecurityKey key = newKey(site);
        QCOMPARE(enrol(site, "admin", {"analyst-1", key}), "ok");
        const QString id = submitted(site, "report.csv", kReport);
        const QJsonObject held = must(approve(site, site.approval(id), key));
        QCOMPARE(enrol(site, "admin", {"analyst-1", newKey(site)}), "ok");
        QCOMPARE(site.settledState(held), "cancelled");
        site.apply();
        QCOMPARE(codeOf(approve(site, site.approval(id), {})), "approval.presence");
    }

    void aKeyIsEnrolledByATouchOrByASecondPerson()
    {
        const Installation site;
        const SecurityKey first = newKey(site);
        const SecurityKey second = newKey(site);
        QCOMPARE(enrol(site, "analyst-1", {"analyst-1", first}), "approval.presence");
        QCOMPARE(enrol(site, "analyst-1", {"analyst-1", first}, second), "approval.presence");
        QCOMPARE(enrol(site, "analyst-2", {"analyst-1", first}, first), "role.missing");
        QCOMPARE(enrol(site, "analyst-1", {"analyst-1", first}, first), "ok");
        QCOMPARE(enrol(site, "analyst-2", {"analyst-2", first}, first), "conflict");

        site.apply({.effect = "presence = true"});
        for (const char* person : {"analyst-2", "admin", "owner"})
            QCOMPARE(enrol(site, person, {person, second}, second), "approval.presence");
        QCOMPARE(enrol(site, "analyst-1", {"analyst-1", second}, second), "approval.presence");
        QCOMPARE(enrol(site, "analyst-1", {"analyst-1"}), "approval.presence");
        QCOMPARE(enrol(site, "analyst-1", {"analyst-1", second}, first), "ok");
        QCOMPARE(must(site.as("analyst-1").ask(GetProfile())).securityKey, second);
        QCOMPARE(enrol(site, "admin", {"analyst-1"}), "ok");
        QVERIFY(!must(site.as("analyst-1").ask(GetProfile())).securityKey);
    }

    void whoeverHasAKeyTouchesItForEachWayRoundPresence()
    {
        const Installation site({.effect = "presence = true"});
        const SecurityKey key = newKey(site);
        QCOMPARE(enrol(site, "owner", {"admin", key}), "ok");
        const auto pem = [] { return SigningKey::generate().publicKey().pem(); };
        const QMap<Action, QByteArray> changes{
            {Action::ApplyPolicy, site.policyText().toUtf8()},
            {Action::AddPerson, compactJson(encodeObject(AddPerson{"newcomer", {"admin"}, pem()}))},
            {Action::ReplaceKey, compactJson(encodeObject(ReplaceKey{"analyst-2", pem()}))},
            {Action::SetSecurityKey, compactJson(encodeObject(SetSecurityKey{"analyst-1", newKey(site)}))}};
        for (auto change = changes.begin(); change != changes.end(); ++change) {
            QCOMPARE(changeBy(site, "admin", change.key(), *change), "approval.presence");
            QCOMPARE(changeBy(site, "admin", change.key(), *change, key), "ok");
        }
        site.apply(); // The client asks for the touch by itself.
    }
};

const bool kPresenceSuite = registerSuite<PresenceTest>();

} // namespace countersign::test

#include "PresenceTest.moc"
