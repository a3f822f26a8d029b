#include "Console.h"
#include "wording/PlainWords.h"

#include <QAbstractItemModel>
#include <QApplication>
#include <QDragEnterEvent>
#include <QDropEvent>
#include <QMimeData>
#include <QWindow>
#include <QtTest/qtest_widgets.h>

namespace countersign::test {

/// The Quarantine screen, and files from elsewhere.
class TriageTest : public QObject {
    Q_OBJECT

private slots:
    void securityStaffWorkThroughTheQuarantineByKeyboard()
    {
        const KeyringHome site;
        site.report("item,value,margin\\nbolt,1,40\\n");
        site.report("item,value\\nolder,=1+1\\n");
        site.report("item,value\\nnewer,=2+2\\n");
        Console console(site.home(), "owner");
        console.goTo("Quarantine");
        SOON(console.column("queue", 0).size() == 3);
        console.chooseFromMenu("Filters", plainFinding("active.formula") + " (2)");
        SOON(console.column("queue", 0).size() == 2);
        SOON(console.column("preview", 0) == QStringList{"newer"});
        console.lookOver("quarantine");

        QTest::keyClick(console.find<QWidget>("queue"), Qt::Key_Return, Qt::ControlModifier);
        VERIFY_CONTAINS(console.text("consequence"),
                        "Release report.csv in spite of: " + plainFinding("active.formula").toLower());
        console.choose("reason", "receiver expects");
        console.lookOver("release");
        console.click("confirm");
        SOON(!QApplication::activeModalWidget() && console.column("preview", 0) == QStringList{"older"});

        console.click("delete");
        console.choose("reason", "run code");
        console.click("confirm");
        SOON(!QApplication::activeModalWidget() && console.column("queue", 0).isEmpty());
        console.click("emptyAction");
        SOON(console.column("preview", 0) == QStringList{"bolt"});

        console.goTo("Review");
        SOON(console.about().contains("The receiver expects this content"));
        console.click("approve");
        console.click("confirm");
        SOON(site.inbox().value("report.csv").contains("newer"));
    }

    void whatAWorkbookHidesIsRevealedAndMarked()
    {
        const KeyringHome site({.more = "[artifacts.book]\nfile = '*.xlsx'"});
        const QByteArray workbook
            = makeWorkbook("sheet['C1'] = 'cost'; sheet['C2'] = 0.9; sheet['B3'] = '=B2*2'\n"
                           "sheet.column_dimensions['C'].hidden = sheet.row_dimensions[3].hidden = True\n"
                           "source = book.create_sheet('Source'); source.sheet_state = 'veryHidden'\n"
                           "source.append(['customer']); source.append(['A customer'])");
        Client owner = site.owner();
        must(awaitTask(owner, must(submitFile(owner, "plain", {}, site.write("summary.xlsx", workbook)))));
        Console console(site.home());
        console.goTo("Quarantine");
        SOON(console.column("preview", 1) == QStringList({"-1.5", "ƒ =B2*2"}));
        const QAbstractItemModel* grid = console.find<QAbstractItemView>("preview")->model();
        QCOMPARE(grid->headerData(2, Qt::Horizontal), "✕ cost (hidden)");
        QCOMPARE(grid->headerData(1, Qt::Vertical), "✕ 3 (hidden)");
        SOON(console.find<QWidget>("sheets")->height()
             > console.find<QWidget>("sheets")->fontMetrics().height());
        console.lookOver("workbook");

        console.goToFinding("Source");
        SOON(console.column("preview", 0) == QStringList{"A customer"});
        VERIFY_CONTAINS(console.text("caveat"), "This sheet is hidden");
    }

    void anAnalystSeesTheQuarantineButCannotRelease()
    {
        const KeyringHome site;
        site.report("item,value\\na,=1+1\\n");
        const Console console(site.home());
        console.goTo("Quarantine");
        SOON(console.text("whyNot").contains("Only security staff can release"));
        QVERIFY(!console.isEnabled("release") && !console.isEnabled("delete") && console.isEnabled("reject"));
    }

    void aFileDroppedOnTheWindowIsSubmitted()
    {
        const KeyringHome site;
        Console console(site.home(), "owner");
        console.goTo("Tasks");
        SOON(console.isEnabled("submit"));
        console.goTo("Review");

        QMimeData file;
        file.setUrls({QUrl::fromLocalFile(site.write("report.csv", kReport))});
        QDragEnterEvent enter({600, 300}, Qt::CopyAction | Qt::MoveAction, &file, Qt::LeftButton,
                              Qt::ShiftModifier);
        QApplication::sendEvent(console.window.windowHandle(), &enter);
        QDropEvent drop({600, 300}, Qt::CopyAction | Qt::MoveAction, &file, Qt::LeftButton,
                        Qt::ShiftModifier);
        QApplication::sendEvent(console.window.windowHandle(), &drop);
        QCOMPARE(drop.dropAction(), Qt::CopyAction);
        QCOMPARE(console.text("file"), site.path("report.csv"));
        console.lookOver("submit");
        console.click("confirm");
        SOON(!QApplication::activeModalWidget());

        console.goTo("Review");
        SOON(console.about().contains("Submitted by owner"));
    }
};

const bool kTriageSuite = registerSuite<TriageTest>();

} // namespace countersign::test

#include "TriageTest.moc"
