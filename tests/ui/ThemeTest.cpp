#include "theme/Theme.h"

#include "Console.h"
#include "widgets/Toast.h"

#include <QListWidget>
#include <QTextBlock>
#include <QTextBrowser>

#include <cmath>

namespace countersign::test {

namespace {

/// As WCAG 2 defines it.
double contrastOf(const QColor& first, const QColor& second)
{
    const auto luminance = [](const QColor& colour) {
        const auto linear = [](double part) {
            return part <= 0.04045 ? part / 12.92 : std::pow((part + 0.055) / 1.055, 2.4);
        };
        return 0.2126 * linear(colour.redF()) + 0.7152 * linear(colour.greenF())
               + 0.0722 * linear(colour.blueF());
    };
    const auto [darker, lighter] = std::minmax({luminance(first), luminance(second)});
    return (lighter + 0.05) / (darker + 0.05);
}

} // namespace

class ThemeTest : public QObject {
    Q_OBJECT

private slots:
    void everyInkCanBeReadOnEveryBackground()
    {
        using enum ui::Tone;
        QCOMPARE(qRound(contrastOf(Qt::black, Qt::white)), 21);
        for (const ui::Scheme scheme : {ui::Scheme::Dark, ui::Scheme::Light}) {
            ui::applyScheme(scheme);
            const ui::Colours& colours = ui::colours();
            for (const QColor& ink :
                 {colours.text, colours.dim, colours.link, colours.good, colours.doubtful, colours.bad}) {
                for (const QColor& ground : {colours.page, colours.side, colours.hover, colours.selection,
                                             washOf(Muted), washOf(Good), washOf(Warning), washOf(Bad)})
                    QVERIFY2(contrastOf(ink, ground) >= 4.5, qPrintable(ink.name() + " on " + ground.name()));
            }
            QVERIFY(contrastOf(Qt::white, colours.accent) >= 4.5);
            QVERIFY(contrastOf(colours.outline, colours.page) >= 3);
        }
    }

    void aToastMovesNothingAndLeadsToItsResult()
    {
        const KeyringHome site;
        Console console(site.home());
        const QWidget* screens = console.find<QWidget>("screens");
        const QRect before = screens->geometry();
        auto* toast = console.window.findChild<ui::Toast*>();
        toast->display("Sent <b>report.csv</b> to the inbox.", ui::Tone::Good, ui::Target{ui::Place::Sent});
        VERIFY_CONTAINS(console.text("notice"), "<b>report.csv</b>");
        console.lookOver("toast");
        QCOMPARE(screens->geometry(), before);
        console.invoke(Qt::Key_F9);
        QVERIFY(console.shows("deliveriesScreen") && !console.shows("notice"));

        toast->display("It failed.", ui::Tone::Bad);
        QVERIFY(!console.shows("showResult"));
        console.invoke(Qt::SHIFT | Qt::Key_Escape);
        QVERIFY(!console.shows("notice"));
    }

    void helpHasTheScreensKeysAndTheManual()
    {
        const KeyringHome site;
        Console console(site.home());
        console.invoke(Qt::Key_F1);
        VERIFY_CONTAINS(console.text("helpPage"), "Pause work Ctrl Shift P");
        const auto* pages = console.find<QListWidget>("helpPages");
        QCOMPARE(pages->item(1)->text(), "Start here");
        QCOMPARE(pages->item(2)->flags(), Qt::NoItemFlags); // The heading of the tutorials.
        QCOMPARE(pages->item(3)->text(), "Approve your first report");
        console.lookOver("help-keys");
        console.type("helpSearch", "bubblewrap");
        SOON(console.text("helpPage").contains("bubblewrap") && pages->isRowHidden(0));
        auto* page = console.find<QTextBrowser>("helpPage");
        emit page->anchorClicked(QUrl("start.md#glossary"));
        QCOMPARE(page->textCursor().block().text(), "Glossary");
        console.lookOver("help-manual");
        console.type("helpSearch", "no such words anywhere");
        SOON(console.text("helpPage").contains("No page has"));
    }
};

const bool kThemeSuite = registerSuite<ThemeTest>();

} // namespace countersign::test

#include "ThemeTest.moc"
