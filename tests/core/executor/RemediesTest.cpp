#include "operations/Administration.h"
#include "operations/RemoteFile.h"
#include "operations/Requests.h"
#include "policy/Policy.h"
#include "support/Installation.h"

namespace countersign::test {

/// What can be done about a quarantined file besides releasing it: a copy, an exception, or a return.
class RemediesTest : public QObject {
    Q_OBJECT

    static PolicyParts takingAnyFile()
    {
        return {.more = "[inputs.staff]\ncolumns = ['team', 'account']\nconfidential = "
                        "['account']\n[artifacts.any]\nfile = '*'"};
    }

    static ArtifactView made(const Installation& site, const QString& name, const QByteArray& content)
    {
        const QString staff
            = site.write("staff.csv", "team,account\nHarbourside,AC-7731-90412\nHillside,AC-5520-11873\n");
        const QJsonObject task = site.run(
            QString("open('outputs/%1', 'wb').write(bytes.fromhex('%2'))").arg(name, content.toHex()),
            {.inputPaths = {{"staff", staff}}});
        return checked(site, task["artifacts"][0]["id"].toString());
    }

    static ArtifactView checked(const Installation& site, const QString& id)
    {
        Caller security = site.as("security");
        return must(Review::fetchChecked(security, id)).artifact;
    }

    static qint64 numberOf(const ArtifactView& artifact, const QString& code)
    {
        return std::ranges::find(artifact.findings, code, &Finding::code) - artifact.findings.begin() + 1;
    }

    static QByteArray contentOf(Client& client, const ArtifactView& artifact)
    {
        return must(RemoteFile{{artifact.id}}.bytes(client, {0, artifact.size}));
    }

private slots:
    void removingALeakTakesOutOnlyItsValue()
    {
        const Installation site(takingAnyFile());
        Caller security = site.as("security");
        Caller admin = site.as("admin");
        must(setSecret(admin, "acme", "key", "correct-horse-battery"));
        const ArtifactView value = made(site, "a.txt", "Our contract, AC-7731-90412, ends in March.\n");
        const ArtifactView copy = must(redact(security, value, {{numberOf(value, "leak.confidential")}}));
        QCOMPARE(contentOf(security, copy), "Our contract, [removed], ends in March.\n");
        QCOMPARE(copy.state, ArtifactState::Candidate);

        const ArtifactView secret
            = made(site, "a.md", "# Setup\n\nLog in with correct-horse-battery today.\n");
        QCOMPARE(contentOf(security, must(redact(security, secret, {{1}}))),
                 "# Setup\n\nLog in with [removed] today.\n");
        QVERIFY(!compactJson({{"log", must(site.as("admin").list("audit.list"))}}).contains("AC-7731"));

        QCOMPARE(codeOf(redact(security, value, {{99}})), "usage");
        QCOMPARE(codeOf(redact(security, value, {.areas = {{0, {0, 0, 1, 1}}}})), "usage");
        QCOMPARE(codeOf(security.ask(MakeCleanCopy{{{1}}, value.id, digestOf({})})), "conflict");
    }

    void aLeakThatIsLeftOnAPicturedPageStillHoldsTheCopy()
    {
        const Installation site(takingAnyFile());
        Caller security = site.as("security");
        const ArtifactView pdf
            = made(site, "a.pdf",
                   makeFile("from reportlab.pdfgen import canvas\nc = canvas.Canvas('out', (400, 300))\n"
                            "c.drawString(20, 200, 'One is AC-7731-90412'); c.drawString(20, 100, 'Two is "
                            "AC-5520-11873'); c.save()"));
        const ArtifactView half = must(redact(security, pdf, {.words = {"AC-7731-90412"}}));
        QCOMPARE(blockingCodesOf(half.findings), QStringList{"leak.confidential"});
        QCOMPARE(must(redact(security, half, {.areas = {{0, {0, 0, 0.01, 0.01}}}})).state,
                 ArtifactState::Quarantined);
        QCOMPARE(
            must(redact(security, pdf, {.words = {"AC-7731-90412"}, .areas = {{0, {0, 0.5, 1, 0.5}}}})).state,
            ArtifactState::Candidate);
    }

    void sendingACopySettlesWhatItWasMadeFrom()
    {
        const Installation site;
        Caller security = site.as("security");
        const ArtifactView original = checked(site, site.artifact("item,value\n=1+1,2\nfor Acme,=2+2\n"));
        const ArtifactView first = must(redact(security, original, {{1}}));
        const ArtifactView abandoned = must(redact(security, original, {.words = {"Acme"}}));
        const ArtifactView second = must(redact(security, first, {{1}}));
        QCOMPARE(std::pair(first.state, second.state),
                 std::pair(ArtifactState::Quarantined, ArtifactState::Candidate));
        QCOMPARE(checked(site, original.id).state, ArtifactState::Quarantined);

        QCOMPARE(site.deliver(second.id).value("state"), "verified");
        for (const ArtifactView& each : {original, first, abandoned})
            QCOMPARE(checked(site, each.id).state, ArtifactState::Superseded);
        QCOMPARE(checked(site, first.id).supersededBy, second.id);
        QCOMPARE(checked(site, second.id).state, ArtifactState::Approved);
        QCOMPARE(must(security.list("queue.list", {{"quarantine", true}})).size(), 0);
    }

    void aSentCopyCanStillGoElsewhere()
    {
        const Installation site;
        QDir().mkdir(site.path("second"));
        site.apply({.more = QString("[effects.again]\nartifacts = ['report']\nto = 'file://%1'")
                                .arg(site.path("second"))});
        Caller security = site.as("security");
        const ArtifactView copy = must(makeCleanCopy(security, site.artifact("item,value\n=1+1,2\n")));
        QCOMPARE(site.deliver(copy.id).value("state"), "verified");
        QCOMPARE(site.deliver(copy.id, "again").value("state"), "verified");
    }

    void anExceptionCoversItsOwnColumnOnceItIsApplied()
    {
        const Installation site;
        Caller security = site.as("security");
        Caller admin = site.as("admin");
        const QByteArray many = "item,value\n" + QByteArray("=1+1,2\n").repeated(50);
        const QString held = site.artifact(many);
        QCOMPARE(codeOf(site.as("analyst-1").ask(AskForException{held, 1, {}, "Expected"})), "role.missing");
        const AskView ask = must(security.ask(AskForException{held, 1, {}, "Expected"}));
        QCOMPARE(ask.address, "Risky formula in the column “item”, for report.csv");
        QCOMPARE(must(security.ask(AskForException{held, 2, {}, "Again"})).id, ask.id);
        QCOMPARE(checked(site, site.artifact(many)).state, ArtifactState::Quarantined);

        const QString text = must(granting(must(admin.list(ListAsks())).at(0), site.policyText())).text;
        QCOMPARE(codeOf(applyPolicy(security, text)), "role.missing");
        QCOMPARE(must(admin.ask(PreviewPolicy(), text.toUtf8())).changes.at(0).direction, Direction::Wider);
        must(closeIfGranted(admin, ask, text, must(applyPolicy(admin, text)).version));
        QCOMPARE(must(security.list(ListAsks())).at(0).state, AskState::Closed);

        QCOMPARE(checked(site, site.artifact(many)).state, ArtifactState::Candidate);
        QCOMPARE(checked(site, site.artifact("item,value\nbolt,=1+1\n")).state, ArtifactState::Quarantined);
        QCOMPARE(checked(site, site.artifact(many + "bolt,=1+1\n")).state, ArtifactState::Quarantined);
        QCOMPARE(checked(site, held).state, ArtifactState::Quarantined);
    }

    void whatWasNotInspectedGetsNoException()
    {
        const Installation site(takingAnyFile());
        const ArtifactView damaged = made(site, "a.pdf", "%PDF-1.4 and no more");
        QCOMPARE(codeOf(site.as("security").ask(AskForException{damaged.id, 1, {}, "Fine"})), "usage");
        VERIFY_CONTAINS(
            messageOf(Policy::parse(site.policyText(
                {.more = "[artifacts.b]\nfile = 'b'\nexceptions = [{ code = 'uninspected.damaged' }]"}))),
            "never counts as clean");
    }

    void securityStaffReturnOnlyWhatIsQuarantined()
    {
        const Installation site;
        Caller security = site.as("security");
        const auto sendBack = [&](const QString& id) {
            return submitVerdict(security, must(Review::fetchChecked(security, id)), Action::Return,
                                 "No formulas");
        };
        QCOMPARE(codeOf(sendBack(site.artifact())), "role.missing");
        const QString held = site.artifact("item,value\n=1+1,2\n");
        QCOMPARE(must(sendBack(held)).state, ArtifactState::Returned);
        QCOMPARE(must(site.as("agent").list("returned.list")).size(), 1);
    }
};

const bool kRemediesSuite = registerSuite<RemediesTest>();

} // namespace countersign::test

#include "RemediesTest.moc"
