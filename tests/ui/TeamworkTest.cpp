#include "Console.h"
#include "client/Dial.h"
#include "models/ListModel.h"
#include "operations/Invitations.h"

#include <QAbstractButton>
#include <QAbstractItemView>
#include <QClipboard>
#include <QComboBox>
#include <QGuiApplication>

namespace countersign::test {

class TeamworkTest : public QObject {
    Q_OBJECT

    static QString invitationFor(const Installation& site, const QString& name, const QStringList& roles)
    {
        Caller owner = site.as("owner");
        return must(invite(owner, {name, "acme", roles}, 1h)).invitation;
    }

private slots:
    void aNewcomerJoinsReviewsAndIsRemoved()
    {
        Installation site;
        site.serveTeam();
        const QString line = invitationFor(site, "newcomer", {"analyst"});
        const Sandpit desk;
        Console console(desk.home(), {});
        console.click("instead");
        console.type("invitation", line.chopped(1));
        console.click("confirm");
        SOON(console.text("problem").contains("not a whole invitation"));
        console.type("invitation", line);
        VERIFY_CONTAINS(console.text("meaning"), "You will be newcomer at 127.0.0.1:");
        console.lookOver("join");
        console.click("confirm");
        SOON(console.shows("gettingStarted") && console.text("step").contains("Get a file to review"));
        console.goTo("Review");
        QCOMPARE(console.window.windowTitle(), "Countersign: newcomer at " + site.address().hostAndPort());

        site.artifact();
        SOON(console.column("queue", 0).size() == 1 && console.isEnabled("approve"));
        console.lookOver("team-review");
        must(stopExecutor(site.home()));
        SOON(console.shows("connection"));
        must(startExecutor(site.home()));
        SOON(!console.shows("connection") && console.isEnabled("approve"));
        console.click("approve");
        console.click("confirm");
        SOON(site.inbox().contains("report.csv"));

        site.removePerson("newcomer");
        SOON(console.shows("connection")
             && console.text("connection").contains("newcomer has been removed."));
        QVERIFY(!QFile::exists(desk.home().file("store.sqlite")));
    }

    void anAdministratorInvitesAndSwitchesBetweenExecutors()
    {
        Installation site;
        site.serveTeam();
        const KeyringHome desk;
        {
            Console console(desk.home(), "owner");
            SOON(console.shows("account"));
            QCOMPARE(console.window.windowTitle(), "Countersign: owner");
            console.press(Qt::CTRL | Qt::ALT | Qt::Key_J);
            console.type("invitation", invitationFor(site, "boss", {"admin", "operator"}));
            console.click("confirm");
            SOON(console.window.windowTitle().startsWith("Countersign: boss at"));
        }
        Console console(desk.home(), {});
        SOON(console.window.windowTitle().startsWith("Countersign: boss at"));
        SOON(console.find<QWidget>("account")->accessibleDescription().contains("admin"));
        console.goTo("People");
        console.openTab("Invitations");
        console.lookOver("invitations-empty");
        console.click("invite");
        console.type("name", "guest");
        console.type("displayName", "Guest Analyst");
        console.find<QAbstractButton>("role.analyst")->setChecked(true);
        console.lookOver("invite");
        console.click("confirm");
        SOON(console.shows("invitation"));
        console.lookOver("invitation");
        console.click("confirm");
        QCOMPARE(must(Invitation::parse(QGuiApplication::clipboard()->text())).person, "guest");
        console.pick("invitations", 0, "Guest Analyst");
        console.lookOver("invitations");
        console.click("remove");
        console.click("confirm");
        SOON(must(site.as("owner").list("invitation.list")).isEmpty() && console.shows("invitations"));

        console.openTab("Tenants");
        console.pick("tenants", 0, "acme");
        console.click("change");
        console.type("storage", "2 GB");
        console.lookOver("quotas");
        console.click("confirm");
        SOON(must(site.as("owner").list("tenant.list")).at(0)["max_bytes"].toInteger() == 2'000'000'000
             && console.shows("tenants"));

        console.chooseFromMenu("Executor", "This machine");
        SOON(console.window.windowTitle() == "Countersign: owner");
    }

    void aLongListIsFetchedOnlyAsFarAsItIsScrolled()
    {
        const KeyringHome site;
        Caller agent = site.agent();
        for (int entry = 0; entry < 700; ++entry)
            QCOMPARE(codeOf(agent.call("tenant.add")), "role.missing");
        Console console(site.home());
        SOON(console.shows("queue"));
        auto* log = console.window.findChild<QWidget*>("auditScreen")->findChild<QAbstractItemView*>("audit");
        const auto* entries = static_cast<const ui::ListModel*>(log->model());
        SOON(log->model()->rowCount() > 0);
        console.goTo("Audit");
        for (int entry = 0; entry < 5; ++entry) {
            const QString newest = entries->keys().value(0);
            QCOMPARE(codeOf(agent.call("tenant.add")), "role.missing");
            SOON(entries->keys().value(0) != newest);
        }
        QCOMPARE(log->model()->rowCount(), 200);
        SOON((log->scrollToBottom(), log->model()->rowCount() > 700));
    }

    void theFileOnShowStaysThoughNewerOnesPushItPastThePage()
    {
        const KeyringHome site;
        site.report("item,value\\nfirst,1\\n");
        Console console(site.home());
        SOON(console.column("preview", 0) == QStringList{"first"});
        console.press(Qt::Key_Home);
        for (int task = 0; task < 3; ++task)
            site.run("for n in range(70): open(f'outputs/{n}.txt', 'w').write('x')");
        SOON(console.column("queue", 0).size() > 100);
        site.run("open('outputs/last.txt', 'w').write('x')");
        SOON(!console.column("queue", 0).filter("last.txt").isEmpty());
        QCOMPARE(console.column("preview", 0), QStringList{"first"});
    }

    void theDoctorTriesEachPartAndGivesRemedies()
    {
        const KeyringHome desk;
        desk.write("home/scan/faulty.yar", "rule {");
        Console console(desk.home());
        SOON(console.shows("account"));
        console.press(Qt::CTRL | Qt::ALT | Qt::Key_D);
        QTRY_VERIFY_WITH_TIMEOUT(console.shows("confirm") && console.isEnabled("confirm"), 120'000);
        for (const char* part : {"Running code in a sandbox Works", "Browsing in a sandbox Works",
                                 "keyring Works", "with your key Works", "Checking and scanning files Fails",
                                 "faulty.yar", "Mend or remove the rules"})
            VERIFY_CONTAINS(console.text("checks"), part);
        console.lookOver("doctor");
    }
};

const bool kTeamworkSuite = registerSuite<TeamworkTest>();

} // namespace countersign::test

#include "TeamworkTest.moc"
