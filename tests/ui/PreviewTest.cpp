#include "Console.h"
#include "demo/Demo.h"
#include "preview/PictureCanvas.h"

#include <QApplication>
#include <QFile>
#include <QPlainTextEdit>
#include <QTextBlock>
#include <QTreeWidget>
#include <QtTest/qtest_widgets.h>

namespace countersign::test {

/// Seeing all that a file holds, and making a clean copy of it.
class PreviewTest : public QObject {
    Q_OBJECT

    static PolicyParts anyFile()
    {
        return {.more = "[artifacts.any]\nfile = '*'\nrequester_may_release = true"};
    }

    static void submit(const KeyringHome& site, const QString& name, const QByteArray& content)
    {
        Client owner = site.owner();
        must(awaitTask(owner, must(submitFile(owner, "plain", {}, site.write(name, content)))));
    }

    static QString currentLine(const Console& console)
    {
        return console.shows("text") ? console.find<QPlainTextEdit>("text")->textCursor().block().text()
                                     : QString();
    }

private slots:
    void aFindingLeadsIntoAnArchiveAndEachKindOfMemberCanBeSeen()
    {
        const KeyringHome site(anyFile());
        submit(site, "bundle.zip", makeFile(R"py(
import docx
from PIL import Image
from reportlab.pdfgen import canvas
document = docx.Document(); document.add_heading('Terms')
for n in range(600): document.add_paragraph(f'Clause {n}. The supplier delivers <b>on time</b>, and at the price that was agreed.')
document.add_paragraph('We offer 40. ').add_run('We would go to 55.').font.hidden = True
document.save('terms.docx')
c = canvas.Canvas('letter.pdf', (420, 300)); c.drawString(30, 250, 'Dear supplier'); c.showPage()
c.drawString(20, 200, 'We pay Northwind Traders far too much'); c.rect(61, 196, 101, 15, 0, 1); c.save()
Image.new('RGB', (3000, 2000), 'red').save('photo.png')
open('run.py', 'w').write('import os  # for the paths\n\nfor n in range(12):\n\tprint("\u202ehello", n)\n')
with zipfile.ZipFile('out', 'w') as z:
    for name in ['terms.docx', 'letter.pdf', 'photo.png', 'run.py']: z.write(name, 'papers/' + name))py"));
        Console console(site.home(), "owner");
        console.goTo("Quarantine");
        SOON(console.shows("picture") && !console.find<ui::PictureCanvas>("picture")->whole().isNull());
        console.lookOver("archive");
        console.click("release");
        VERIFY_CONTAINS(console.text("consequence"), "You have not opened 3 of the 4 files inside it.");
        QTest::keyClick(QApplication::activeModalWidget(), Qt::Key_Escape);
        SOON(!QApplication::activeModalWidget());
        console.pick("members", 0, "bundle.zip");
        SOON(console.shows("hex") && console.text("hex").startsWith("50 4b 03 04"));

        console.goToFinding("terms.docx");
        SOON(currentLine(console) == "We offer 40. ⟦hidden: We would go to 55.⟧");
        VERIFY_CONTAINS(console.text("text"), "<b>on time</b>");
        console.lookOver("document");

        console.goToFinding("letter.pdf\", page 2");
        SOON(console.shows("picture")
             && console.find<QWidget>("picture")->accessibleDescription().contains("Northwind Traders"));
        const auto* canvas = console.find<ui::PictureCanvas>("picture");
        SOON(!canvas->whole().isNull());
        QCOMPARE(canvas->whole().pixelColor(canvas->whole().width() / 4, canvas->whole().height() * 97 / 300),
                 Qt::black);
        console.lookOver("pdf");

        console.goToFinding("run.py");
        SOON(console.currentTab() == "Source"
             && console.text("text").contains("print(\"⟨U+202E⟩hello\", n)"));
        console.lookOver("source");

        auto* members = console.find<QTreeWidget>("members");
        QTest::keyClick(members, Qt::Key_Up);
        SOON(console.currentTab() == "Picture" && canvas->whole().size() == QSize(1000, 667));
        const double fitted = canvas->zoom();
        console.click("zoomIn");
        QCOMPARE(canvas->zoom(), 1.5 * fitted);
        console.click("naturalSize");
        QCOMPARE(canvas->zoom(), 1);
        console.lookOver("picture");

        console.click("release");
        QVERIFY(!console.text("consequence").contains("You have not opened"));
    }

    void theApprovalSaysWhichPagesWereNotLookedAt()
    {
        const KeyringHome site(
            {.more = "[artifacts.any]\nfile = '*'\n[effects.any]\nartifacts = ['any']\nto = 'file:///tmp'"});
        submit(site, "plots.pdf",
               makeFile("from reportlab.pdfgen import canvas\nc = canvas.Canvas('out')\nfor n in range(3): "
                        "c.showPage()\nc.save()"));
        const Console console(site.home());
        const auto* canvas = console.find<ui::PictureCanvas>("picture");
        SOON(!canvas->whole().isNull());
        console.click("next");
        SOON(!canvas->whole().isNull());
        console.click("approve");
        VERIFY_CONTAINS(console.text("unseen"), "You have not opened 1 of its 3 pages.");
    }

    void aLongCheckShowsProgressAndCanBeStopped()
    {
        const KeyringHome site(anyFile());
        site.write("home/scan/slow.yar", "rule Slow { condition: for all i in (0..9999999999) : (i >= 0) }");
        Client owner = site.owner();
        must(submitFile(owner, "plain", {}, site.write("long.txt", "a long story\n")));
        Console console(site.home());
        SOON(console.shows("progress") && !console.text("doing").isEmpty());
        console.lookOver("checking");
        console.click("stopChecking");
        SOON(console.text("notice").contains("You stopped the checks"));
        console.goTo("Quarantine");
        SOON(console.text("checks").contains("analyst stopped the checks"));
    }

    // Last, since the demo points this process at a home and passphrase of its own.
    void theDemosWorkbookIsRevealedCleanedApprovedAndDelivered()
    {
        Demo demo;
        must(demo.setUp());
        QCOMPARE(
            codesOf(must(demo.runSummary()).artifacts.at(0).findings),
            "hidden.columns hidden.metadata hidden.sheet leak.confidential leak.small_group proof.counts");
        Console console(demo.home());
        console.goTo("Quarantine");
        SOON(console.column("preview", 3).value(0) == "CT-2876-4431");
        const auto* grid = console.find<QAbstractItemView>("preview");
        QCOMPARE(grid->model()->headerData(4, Qt::Horizontal), "✕ its cost (hidden)");
        console.goToFinding("Hidden columns");
        QCOMPARE(grid->currentIndex().column(), 3);
        console.lookOver("reveal");
        console.goToFinding("Hidden sheet");
        SOON(console.column("preview", 2).size() == 20
             && console.column("preview", 2).front() == "CT-2041-7719");

        QTest::keyClick(console.find<QWidget>("queue"), Qt::Key_C, Qt::ControlModifier | Qt::AltModifier);
        SOON(console.about().contains("ready for review"));
        console.goTo("Review");
        SOON(console.column("queue", 0).size() == 2);
        QTest::keyClick(console.find<QWidget>("queue"), Qt::Key_Home);
        SOON(console.about().contains("Copy of")
             && console.column("preview", 2) == QStringList({"5.63", "0.22", "4.07", "13.08"}));
        QCOMPARE(console.find<QAbstractItemView>("preview")->model()->columnCount(), 3);
        console.lookOver("clean-copy");
        console.click("approve");
        console.click("confirm");

        SOON(QFile::exists(demo.file("inbox/summary.xlsx")));
        QCOMPARE(
            makeFile(QString("import openpyxl; book = openpyxl.load_workbook('%1')\n"
                             "open('out', 'w').write(f'{book.sheetnames} {list(book.active.values)[:2]}')")
                         .arg(demo.file("inbox/summary.xlsx"))),
            "['Summary'] [('category', 'parts', 'average cost'), ('Bearings', 5, 5.63)]");
    }
};

const bool kPreviewSuite = registerSuite<PreviewTest>();

} // namespace countersign::test

#include "PreviewTest.moc"
