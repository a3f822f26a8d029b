#include "Console.h"

#include <QAbstractButton>
#include <QApplication>
#include <QtTest/qtest_widgets.h>

namespace countersign::test {

/// Copies, exceptions and returns, on the Quarantine screen.
class RedactTest : public QObject {
    Q_OBJECT

private slots:
    void aCopyWithoutBothIsSentAndSettlesTheOriginal()
    {
        const KeyringHome site;
        site.report("item,value,margin\\n=1+1,2,40\\n");
        Console console(site.home(), "owner");
        console.goTo("Quarantine");
        SOON(console.shows("copyWithout") && console.text("copyWithout").contains("without both"));
        console.lookOver("remedies");
        console.click("copyWithout");
        SOON(console.text("notice").contains("passed its checks"));
        QTRY_VERIFY_WITH_TIMEOUT(console.about().contains("ready for review"), 1500);
        console.goTo("Review");
        SOON(console.column("queue", 0).size() == 2);
        QTest::keyClick(console.find<QWidget>("queue"), Qt::Key_Home);
        SOON(console.about().contains("Copy of") && console.isEnabled("approve"));
        console.click("approve");
        console.click("confirm");
        SOON(site.inbox().value("report.csv") == "item,value\n'=1+1,2\n");
        SOON(console.column("queue", 0).isEmpty());
    }

    void wordsAndAnAreaAreChosenInADialog()
    {
        const KeyringHome site({.more = "[artifacts.pdf]\nfile = '*.pdf'"});
        const QByteArray pdf
            = makeFile("from reportlab.pdfgen import canvas\nc = canvas.Canvas('out', (400, 300))\n"
                       "c.drawString(20, 250, 'Key AKIA' + 'Q' * 16); c.drawString(20, 50, 'For Northwind'); "
                       "c.showPage()\n"
                       "c.drawString(20, 250, 'The end'); c.save()");
        Client owner = site.owner();
        must(awaitTask(owner, must(submitFile(owner, "plain", {}, site.write("offer.pdf", pdf)))));
        Console console(site.home(), "owner");
        console.goTo("Quarantine");

        console.click("redact");
        console.tabTo("redactFindings");
        console.press(Qt::Key_Space); // The key that holds it is ticked at first.
        console.click("confirm");
        VERIFY_CONTAINS(console.text("problem"), "Choose something");
        console.tabTo("redactWords", "northwind");
        auto* page = console.find<QWidget>("redactAreas");
        SOON(page->grab().toImage().pixelColor(page->rect().center() + QPoint(30, 30)) == Qt::white);
        QTest::mousePress(page, Qt::LeftButton, {}, {1, 1});
        QTest::mouseRelease(page, Qt::LeftButton, {}, {page->width() - 1, page->height() / 2 - 30});
        QVERIFY(!console.shows("problem"));
        console.lookOver("redact");
        console.click("confirm");
        SOON(!QApplication::activeModalWidget() && console.about().contains("ready for review"));
    }

    void wordsAndAColumnAreRedactedByKeyboardAlone()
    {
        const KeyringHome site;
        site.report("item,value,margin\\nBolts for Northwind,2,40\\n");
        Console console(site.home(), "owner");
        SOON(console.shows("queue"));
        console.press(Qt::CTRL | Qt::Key_2);
        SOON(console.shows("release"));
        console.invoke(Qt::CTRL | Qt::SHIFT | Qt::Key_K);
        console.tabTo("redactWords", "northwind");
        console.tabTo("redactColumns");
        console.press(Qt::Key_End);
        console.press(Qt::Key_Space);
        console.lookOver("redact-table");
        console.confirm();
        SOON(console.text("notice").contains("passed its checks"));
        console.press(Qt::CTRL | Qt::Key_1);
        SOON(console.column("queue", 0).size() == 2);
        console.press(Qt::Key_Home);
        SOON(console.column("preview", 0) == QStringList{"Bolts for [removed]"});
        console.invoke(Qt::CTRL | Qt::Key_Return);
        console.confirm();
        SOON(site.inbox().value("report.csv") == "item,value\nBolts for [removed],2\n");
    }

    void anExceptionIsProposedAndAppliedAndTheFileReturned()
    {
        const KeyringHome site;
        site.report("item,value\\n=1+1,2\\n");
        Console console(site.home(), "owner");
        console.goTo("Quarantine");
        console.click("proposeException");
        VERIFY_CONTAINS(console.text("consequence"), "Risky formula in the column “item”");
        console.choose("reason", "receiver expects");
        console.lookOver("exception");
        console.confirm();
        console.click("return");
        console.tabTo("reason", "Send it again");
        console.confirm();
        SOON(console.column("queue", 0).isEmpty());

        console.goTo("Requests");
        console.pick("requests", 3, "Risky formula");
        console.click("allow");
        SOON(console.text("consequence").contains("only warn: Risky formula"));
        for (QAbstractButton* gap :
             QApplication::activeModalWidget()->findChildren<QAbstractButton*>("acknowledge"))
            gap->click();
        console.confirm();
        QCOMPARE(site.report("item,value\\n=2+2,2\\n").value("state"), "candidate");
    }
};

const bool kRedactSuite = registerSuite<RedactTest>();

} // namespace countersign::test

#include "RedactTest.moc"
