#include "Console.h"
#include "operations/Tasks.h"
#include "preview/PictureCanvas.h"

namespace countersign::test {

/// Reading a document as its recipient will.
class PagesTest : public QObject {
    Q_OBJECT

    static constexpr const char* kAnyFile = "[artifacts.any]\nfile = '*'\nrequester_may_release = "
                                            "true\n[effects.any]\nartifacts = ['any']\nto = 'file:///tmp'";

    static void submit(const KeyringHome& site, const QString& name, const QByteArray& content)
    {
        Client owner = site.owner();
        must(awaitTask(owner, must(submitFile(owner, "plain", {}, site.write(name, content)))));
    }

private slots:
    void aDocumentOpensAsPagesWithItsFindingsPinned()
    {
        const KeyringHome site({.more = kAnyFile});
        submit(site, "offer.docx", makeFile(R"py(
import docx
document = docx.Document(); document.add_heading('Our offer for the coming year')
document.add_paragraph('We propose to renew at the volumes below. Prices hold for twelve months from signing.')
table = document.add_table(3, 3, 'Light Grid Accent 1')
for cell, text in zip(table._cells, 'Group Packs Offer Bolts 18,400 €196,000 Bearings 2,150 €31,300'.split()): cell.text = text
document.add_paragraph()
document.add_paragraph('That is our price. ').add_run('We can go up to 204,000.').font.color.rgb = docx.shared.RGBColor(255, 255, 255)
document.add_paragraph().add_run('Ask Finance first.').font.hidden = True
document.add_page_break(); document.add_paragraph('Terms')
document.save('out'))py"));
        Console console(site.home(), "owner");
        console.goTo("Quarantine");
        const auto* canvas = console.find<ui::PictureCanvas>("picture");
        SOON(canvas->pins().size() == 1);
        QCOMPARE(console.currentTab(), "As the recipient sees it");
        VERIFY_CONTAINS(console.text("checks"), "We can go up to 204,000.");
        console.lookOver("pages");

        const QImage asSent = canvas->whole();
        console.click("release");
        VERIFY_CONTAINS(console.text("consequence"),
                        "You have not opened its “With hidden parts shown” tab.");
        console.click("cancel");
        console.openTab("With hidden parts shown");
        canvas = console.find<ui::PictureCanvas>("picture");
        SOON(!canvas->whole().isNull());
        QVERIFY(canvas->whole() != asSent);
        VERIFY_CONTAINS(console.text("checks"), "Ask Finance first.");
        console.lookOver("hidden-parts");

        console.click("next");
        SOON(!canvas->whole().isNull() && canvas->pins().empty());
    }

    void markdownShowsTheChartThatItsTaskMade()
    {
        const KeyringHome site({.more = kAnyFile});
        site.run("from PIL import Image\nImage.new('RGB', (600, 300), '#123456').save('outputs/chart.png')\n"
                 "open('outputs/notes.md', 'w').write('![](chart.png)\\n\\n# Spend\\n\\n| Part | Cost "
                 "|\\n|---|---|\\n| Bolt | 2 |')");
        Console console(site.home());
        console.pick("queue", 0, "notes.md");
        const auto* canvas = console.find<ui::PictureCanvas>("picture");
        SOON(console.currentTab() == "As the recipient sees it" && !canvas->whole().isNull());
        QCOMPARE(canvas->whole().pixelColor(200, 150), QColor(0x12, 0x34, 0x56));
        console.lookOver("markdown");
    }

    void whatCouldNotBeDrawnIsNeverCountedAsSeen()
    {
        const KeyringHome site({.more = kAnyFile});
        submit(site, "broken.docx",
               makeFile("import docx\ndocx.Document().save('a.docx')\n"
                        "patch('a.docx', '''swap('word/styles.xml', '</w:styles>', '')''')"));
        Console console(site.home(), "owner");
        console.goTo("Quarantine");
        SOON(console.shows("problem") && console.text("problem").contains("LibreOffice cannot open it."));
        console.lookOver("undrawn");
        console.click("release");
        VERIFY_CONTAINS(console.text("consequence"), "It has not been shown yet.");
    }
};

const bool kPagesSuite = registerSuite<PagesTest>();

} // namespace countersign::test

#include "PagesTest.moc"
