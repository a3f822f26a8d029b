#include "preview/RowGrid.h"
#include "preview/RowMarks.h"
#include "review/ArtifactPane.h"
#include "ui/Console.h"
#include "widgets/Label.h"
#include "widgets/WorkDialog.h"

#include <QApplication>
#include <QHeaderView>
#include <QHelpEvent>

namespace countersign::test {

/// Nothing on show is out of date, and nothing jumps.
class RedrawingTest : public QObject {
    Q_OBJECT

    /// Sees every event of the application, for as long as it lives.
    class Onlooker : public QObject {
    public:
        explicit Onlooker(std::function<void(QObject*, QEvent*)> see)
            : m_see(std::move(see))
        {
            qApp->installEventFilter(this);
        }

        bool eventFilter(QObject* watched, QEvent* event) override
        {
            m_see(watched, event);
            return false;
        }

    private:
        std::function<void(QObject*, QEvent*)> m_see;
    };

private slots:
    void aLabelsToolTipIsNeverOfItsEarlierText()
    {
        ui::Label label("A name that is far too long for the room that it has");
        label.resize(100, 20);
        const auto toolTip = [&] {
            QHelpEvent hover(QEvent::ToolTip, {}, {});
            QApplication::sendEvent(&label, &hover);
            return label.toolTip();
        };
        VERIFY_CONTAINS(toolTip(), "far too long");
        label.display("Short");
        QCOMPARE(toolTip(), "");
    }

    void aMarkIsDrawnBesideItsRowsNumber()
    {
        const KeyringHome site;
        site.report(R"(item,value\na,1\nb,2\nc,3\nd,4\n)");
        const Console console(site.home());
        SOON(console.column("preview", 0).value(3) == "d");
        const QHeaderView* numbers = console.find<ui::RowGrid>("preview")->verticalHeader();
        auto* marks = console.find<QWidget>("reviewScreen")->findChild<ui::RowMarks*>();
        bool isLoaded = false;
        marks->whenLoaded([&] { isLoaded = true; });
        SOON(isLoaded);
        QApplication::processEvents();

        QRegion drawn;
        const Onlooker onlooker([&](const QObject* watched, QEvent* event) {
            if (watched == numbers->viewport() && event->type() == QEvent::Paint)
                drawn += static_cast<QPaintEvent*>(event)->region();
        });
        QVERIFY(marks->set({{0, 3, 4, RowChoice::Accepted}}));
        SOON(drawn.contains(QPoint(1, numbers->sectionViewportPosition(3) + 1)));
    }

    void aDialogOpensAtItsSize_data()
    {
        QTest::addColumn<QString>("screen");
        QTest::addColumn<QString>("command");
        for (const auto& [screen, command] : {std::pair("Review", "approve"),
                                              {"Review", "reject"},
                                              {"Tasks", "newTask"},
                                              {"Tasks", "submit"},
                                              {"Policies", "newPolicy"},
                                              {"People", "addPerson"}})
            QTest::newRow(command) << screen << command;
    }

    void aDialogOpensAtItsSize()
    {
        QFETCH(QString, screen);
        QFETCH(QString, command);
        const KeyringHome site;
        site.report();
        Console console(site.home(), "owner");
        console.goTo(screen);
        SOON(console.isEnabled(command));
        QList<QSize> sizes;
        const Onlooker onlooker([&](QObject* watched, const QEvent* event) {
            const auto* dialog = qobject_cast<ui::WorkDialog*>(watched);
            if (dialog
                && (event->type() == QEvent::Show || (event->type() == QEvent::Resize && dialog->isVisible()))
                && !sizes.contains(dialog->size()))
                sizes << dialog->size();
        });
        console.click(command);
        SOON(console.find<QWidget>("confirm")->isActiveWindow());
        console.lookOver("opened-" + command);
        QCOMPARE(sizes, sizes.first(1));
    }
};

const bool kRedrawingSuite = registerSuite<RedrawingTest>();

} // namespace countersign::test

#include "RedrawingTest.moc"
