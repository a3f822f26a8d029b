#include "models/ListModel.h"
#include "ui/Console.h"
#include "widgets/Clipboard.h"
#include "window/Sidebar.h"
#include "window/Workspace.h"

#include <QAbstractButton>
#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QDBusConnection>
#include <QGuiApplication>
#include <QLabel>
#include <QLineEdit>
#include <QMimeData>
#include <QRegularExpression>
#include <QSplitter>
#include <QSplitterHandle>
#include <QTabBar>
#include <QTableView>
#include <QTextLayout>
#include <QTextLine>
#include <QTranslator>
#include <QTreeView>
#include <QVariantMap>

namespace countersign::test {

/// Stands on the session's real bus where a desktop's notification daemon would.
class NotificationServer : public QObject {
    Q_OBJECT
    Q_CLASSINFO("D-Bus Interface", "org.freedesktop.Notifications")

public:
    NotificationServer()
    {
        m_bus.registerObject("/org/freedesktop/Notifications", this, QDBusConnection::ExportAllContents);
        m_bus.registerService("org.freedesktop.Notifications");
    }
    ~NotificationServer() override { QDBusConnection::disconnectFromBus(m_bus.name()); }

    QStringList shown;

public slots:
    uint Notify(const QString&, uint, const QString&, const QString& summary, const QString& body,
                const QStringList&, const QVariantMap&, int)
    {
        shown << summary + ": " + body;
        return static_cast<uint>(shown.size());
    }

signals:
    void ActionInvoked(uint /*id*/, const QString& /*action*/);

private:
    QDBusConnection m_bus = QDBusConnection::connectToBus(QDBusConnection::SessionBus, "desktop");
};

class BracketTranslator : public QTranslator {
public:
    bool isEmpty() const override { return false; }
    QString translate(const char*, const char* source, const char*, int) const override
    {
        return "⟦" + QString(source) + "⟧";
    }
};

/// Notifications, the clipboard, what is remembered, odd names and translation.
class FinishTest : public QObject {
    Q_OBJECT

private slots:
    void onlyWhatAPersonCanDecideIsAnnounced()
    {
        NotificationServer desktop;
        const KeyringHome site({.effect = "approvers = ['analyst']"});
        site.report();
        Console analyst(site.home());
        SOON(analyst.column("queue", 0).size() == 1);
        const Console owner(site.home(), "owner");
        SOON(owner.column("queue", 0).size() == 1);
        QWidget elsewhere;
        elsewhere.show();
        elsewhere.activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(&elsewhere));

        const QString id = site.report()["id"].toString();
        SOON(desktop.shown.size() == 1);
        site.run("open('outputs/secret-plan.txt', 'w').write('a')");
        SOON(!analyst.column("queue", 0).filter("Quarantined").isEmpty() && desktop.shown.size() == 2);
        QCOMPARE(desktop.shown, QStringList({"A file waits for your approval: From agent, under plain",
                                             "A quarantined file waits for you: From agent, under plain"}));
        emit desktop.ActionInvoked(1, "default");
        SOON(analyst.about().contains(id));
    }

    void eachScreenSaysWhyItIsEmptyOrHasFailed()
    {
        const KeyringHome site({.columns = kComparedColumns});
        Console console(site.home(), "owner");
        SOON(console.isEnabled("pause"));
        for (int place = 0; place < ui::kPlaceCount; ++place) {
            const QString screen = ui::nameOfPlace(static_cast<ui::Place>(place));
            console.goTo(screen);
            console.lookOver("first-" + screen.toLower());
        }
        console.goTo("Review");
        site.report("item,ours,theirs,status\\na,1,2,differs\\nb,1,3,differs\\n");
        SOON(console.column("toDecide", 0) == QStringList({"b", "a"}));
        site.killExecutor();
        console.invoke(Qt::CTRL | Qt::Key_S);
        SOON(console.text("caveat").contains("Some rows cannot be shown"));
        console.lookOver("failed-sort");
        console.goTo("Policies");
        console.invoke(Qt::CTRL | Qt::Key_E);
        SOON(console.find<QWidget>("apply")->accessibleDescription().contains("not running"));
        console.lookOver("failed-editor");
        console.invoke(Qt::Key_F5);
        SOON(console.isEnabled("apply"));
        console.goTo("Review");
        SOON(console.column("toDecide", 0) == QStringList({"a", "b"}) && !console.shows("caveat"));
    }

    void copiedCellsStayTextInASpreadsheet()
    {
        NEEDS_PROGRAM("/usr/bin/soffice", "libreoffice-calc");
        ui::copyCells({{"00123", "=1+1", "-1.50", "a\t=2+2", "<b>1/2</b>", "＠SUM(1)"}});
        const QMimeData* copied = QGuiApplication::clipboard()->mimeData();
        QCOMPARE(copied->text(), "00123\t'=1+1\t-1.50\ta⇥=2+2\t<b>1/2</b>\t'＠SUM(1)");
        const QString script
            = "import openpyxl\nopen('a.html', 'wb').write(bytes.fromhex('%1'))\n"
              "subprocess.run(['soffice', '-env:UserInstallation=file://' + sys.argv[1], '--infilter=HTML "
              "(StarCalc)', '--convert-to', 'xlsx', 'a.html'], check=True)\n"
              "open('out', 'w').write(' '.join(f'{c.data_type}:{c.value}' for c in "
              "openpyxl.load_workbook('a.xlsx').active[1][:3]))";
        QCOMPARE(makeFile(script.arg(copied->html().toUtf8().toHex())), "s:00123 s:'=1+1 s:-1.50");
    }

    void filtersWidthsAndQueriesAreRemembered()
    {
        const KeyringHome site;
        site.report();
        int width = 0;
        const auto panes = [](const Console& console) {
            return console.find<QWidget>("reviewScreen")->findChild<QSplitter*>();
        };
        {
            Console console(site.home());
            SOON(console.column("preview", 0) == QStringList{"bolt"});
            console.find<QTableView>("preview")->setColumnWidth(0, 222);
            QSplitterHandle* handle = panes(console)->handle(1);
            QTest::mousePress(handle, Qt::LeftButton);
            QTest::mouseMove(handle, handle->rect().center() + QPoint(60, 0));
            QTest::mouseRelease(handle, Qt::LeftButton);
            width = panes(console)->sizes().first();
            QVERIFY(width > 280);
            console.invoke(Qt::Key_F6);
            console.invoke(Qt::Key_Q);
            console.write("Why?\n");
            console.invoke(QKeySequence::Find);
            console.write("from:nobody");
            SOON(console.find<QWidget>("queue")->accessibleDescription().contains("Nothing matches"));
            console.invoke(Qt::CTRL | Qt::Key_D);
            console.write("Nobody's\n");
            console.goTo("Audit");
            console.find<QTreeView>("audit")->setColumnWidth(1, 233);
        }
        Console console(site.home());
        SOON(console.column("preview", 0) == QStringList{"bolt"});
        QCOMPARE(console.find<QTableView>("preview")->columnWidth(0), 222);
        QCOMPARE(panes(console)->sizes().first(), width);
        SOON(console.find<QTableView>("preview")->model()->headerData(0, Qt::Vertical) == "1 (queried)");
        console.chooseFromMenu("Filters", "Nobody's");
        QCOMPARE(console.find<QLineEdit>("search")->text(), "from:nobody");
        console.goTo("Audit");
        QCOMPARE(console.find<QTreeView>("audit")->columnWidth(1), 233);
    }

    void oddNamesNeitherBreakTheLayoutNorAreInterpreted()
    {
        const KeyringHome site({.effect = "approvals = 2", .more = "[artifacts.any]\nfile = '*'"});
        Client owner = site.owner();
        const QString person = "a-very-long-name-" + QString(45, 'w');
        must(enrolPerson(owner, {person, "acme", {"analyst"}}, KeyStore(site.home()), KeyPlace::Keyring));
        must(applyPolicy(owner,
                         site.policyText({.effect = "approvals = 2", .more = "[artifacts.any]\nfile = '*'"})
                             .replace("A small report", "<h1>דוח &amp; %1</h1>")
                             .replace("[\"report\"]", "['report', 'any']")));
        for (const QString& name :
             QStringList{QString(190, 'W') + ".csv", "<img src=x><b>&amp;%1 &File.csv", "דוח מחירים 12.csv"})
            must(awaitTask(
                owner,
                must(submitFile(
                    owner, "plain", {},
                    site.write(name, ("<i>שם</i>," + QString(400, 'x') + "\nשלום 1,<b>2</b>\n").toUtf8())))));
        Console console(site.home(), person);
        SOON(console.column("queue", 0).size() == 3
             && console.column("preview", 1) == QStringList{"<b>2</b>"});
        console.lookOver("names-right-to-left");
        console.invoke(Qt::CTRL | Qt::Key_Return);
        // The size that follows the name must not be drawn into it.
        QTextLayout sentence(console.text("sentence"), console.window.font());
        sentence.beginLayout();
        const QTextLine line = sentence.createLine();
        sentence.endLayout();
        QVERIFY(line.cursorToX(static_cast<int>(sentence.text().indexOf("12.csv")))
                > line.cursorToX(static_cast<int>(sentence.text().indexOf(u'ד'))));
        console.lookOver("names-approve");
        console.confirm();
        SOON(console.text("title") == "<img src=x><b>&amp;%1 &File.csv");
        console.invoke(Qt::CTRL | Qt::Key_J);
        SOON(console.text("title").startsWith("WWW"));
        console.lookOver("names-long");
        Console other(site.home());
        SOON(other.column("queue", 0).value(0).contains(person + " signed"));
        other.lookOver("names-signed");
        other.goTo("Policies");
        SOON(other.text("worksheet").contains("&amp; %1</h1>"));
        QVERIFY(!other.isEnabled("editPolicy"));
        other.goTo("People");
        other.pick("people", 0, person);
        other.lookOver("names-people");
    }

    void everyWordOnEveryScreenGoesThroughTranslation()
    {
        BracketTranslator translator;
        QApplication::installTranslator(&translator);
        const KeyringHome site({.columns = kComparedColumns});
        site.report("item,ours,theirs,status\\n1,2,3,unresolved\\n");
        Console console(site.home(), "owner");
        SOON(console.column("toDecide", 0) == QStringList{"1"});
        console.press(Qt::CTRL | Qt::Key_7);
        console.invoke(Qt::CTRL | Qt::Key_E);
        console.invoke(Qt::ALT | Qt::Key_6);
        QStringList words;
        for (const QObject* object : console.window.findChildren<QObject*>()) {
            const QMetaObject* type = object->metaObject();
            if (type->inherits(&QLabel::staticMetaObject)
                || type->inherits(&QAbstractButton::staticMetaObject)
                || type->inherits(&QAction::staticMetaObject))
                words << object->property("text").toString();
            words << object->property("placeholderText").toString()
                  << object->property("accessibleName").toString();
            for (int tab = 0; qobject_cast<const QTabBar*>(object) && tab < object->property("count").toInt();
                 ++tab)
                words << qobject_cast<const QTabBar*>(object)->tabText(tab);
            const auto* list = qobject_cast<const ui::ListModel*>(object);
            for (int column = 0; list && column < list->columnCount(); ++column)
                words << list->headerData(column, Qt::Horizontal).toString();
        }
        QVERIFY(words.filter("⟦").size() > 300);
        // What is left is the name of a file, its title, and the keys of a policy and of a log entry.
        words = words.filter(
            QRegularExpression("^(?!report\\.csv$|A small report$|[a-z0-9]+$)[^⟦⟧]*[a-z]{3}[^⟦⟧]*$"));
        words.removeDuplicates();
        QVERIFY2(words.isEmpty(), qPrintable(words.join('|')));
    }
};

const bool kFinishSuite = registerSuite<FinishTest>();

} // namespace countersign::test

#include "FinishTest.moc"
