#include "Console.h"

#include "Jargon.h"
#include "connection/Preferences.h"
#include "theme/ButtonLook.h"
#include "theme/Theme.h"
#include "widgets/Paragraph.h"
#include "window/Workspace.h"

#include <QAbstractItemModel>
#include <QAbstractItemModelTester>
#include <QApplication>
#include <QComboBox>
#include <QFile>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QScreen>
#include <QSet>
#include <QTabBar>
#include <QTabWidget>
#include <QtTest/qtest_widgets.h>

namespace countersign::test {

KeyringHome::KeyringHome(const PolicyParts& parts)
{
    leaveOutSystemSignatures();
    const KeyStore keys(home());
    m_owner = must(initialiseHome(home(), keys, "acme", "owner", KeyPlace::Keyring));
    Client client = owner();
    must(enrolPerson(client, {"analyst", "acme", {"analyst"}}, keys, KeyPlace::Keyring));
    m_agent.token = must(submitChange(client, "acme", AddAgent{"agent"})).token;
    must(applyPolicy(client, policyText(parts)));
}

QString KeyringHome::start(const QString& code, const QString& supersedes) const
{
    Client client = agent();
    return must(startTask(
        client,
        {.policy = "plain", .scriptPath = write("task.py", code.toUtf8()), .supersedes = supersedes}));
}

QJsonObject KeyringHome::run(const QString& code, const QString& supersedes) const
{
    Client agent = must(Client::openAs(home(), m_agent));
    return encodeObject(must(awaitTask(agent, start(code, supersedes))));
}

QJsonObject KeyringHome::report(const QString& content) const
{
    return run(QString("open('outputs/report.csv', 'w').write('%1')").arg(content))
        .value("artifacts")[0]
        .toObject();
}

namespace {

QStringList paragraphsCutShortIn(const QWidget* dialog)
{
    QStringList texts;
    for (const auto* paragraph : dialog->findChildren<ui::Paragraph*>()) {
        if (paragraph->isVisible() && paragraph->height() < paragraph->heightForWidth(paragraph->width()))
            texts << paragraph->toPlainText();
    }
    return texts;
}

Home leftAt(const Home& home, const QString& person, std::optional<ui::Place> place)
{
    if (const auto usual = KeyStore(home).defaultPerson(); usual && place)
        ui::Preferences(home, person.isEmpty() ? *usual : person).setValue("place", static_cast<int>(*place));
    return home;
}

} // namespace

Console::Console(const Home& home, const QString& person, std::optional<ui::Place> place)
    : window(leftAt(home, person, place), person)
{
    window.resize(1366, 768); // As when it is maximised on the smallest screen.
    window.show();
    window.activateWindow();
    QVERIFY(QTest::qWaitForWindowActive(&window));
}

Console::~Console()
{
    if (const QString folder = qEnvironmentVariable("SCREENSHOTS");
        !folder.isEmpty() && (QTest::currentTestFailed() || std::uncaught_exceptions() > 0))
        window.screen()->grabWindow().save(folder + '/' + QTest::currentTestFunction() + ".png");
}

QWidget* Console::visibleWidget(const QString& name) const
{
    const QWidget* dialog = QApplication::activeModalWidget();
    for (QWidget* widget : (dialog ? dialog : &window)->findChildren<QWidget*>(name)) {
        if (widget->isVisible())
            return widget;
    }
    return nullptr;
}

QWidget* Console::findWidget(const QString& name) const
{
    if (!QTest::qWaitFor([&] { return shows(name); }, 30'000))
        throw std::runtime_error("The console never showed " + name.toStdString());
    return visibleWidget(name);
}

QString Console::text(const QString& name) const
{
    QWidget* root = findWidget(name);
    QStringList words;
    for (const QWidget* widget : QList{root} + root->findChildren<QWidget*>())
        words << widget->property("plainText").toString() << widget->property("text").toString();
    return words.join(' ').simplified();
}

QStringList Console::column(const QString& view, int column) const
{
    const QAbstractItemModel* model = find<QAbstractItemView>(view)->model();
    QStringList cells;
    for (int row = 0; row < model->rowCount(); ++row)
        cells.append(model->index(row, column).data().toString());
    return cells;
}

/// One of the screen's that has no button on show.
QAction* Console::listedCommand(const QString& name) const
{
    for (QAction* command : window.findChildren<QAction*>(name)) {
        const auto* owner = qobject_cast<QWidget*>(command->parent());
        if (owner && owner->isVisible() && !shows(name) && !QApplication::activeModalWidget())
            return command;
    }
    return nullptr;
}

bool Console::isEnabled(const QString& name) const
{
    std::ignore = QTest::qWaitFor([&] { return shows(name) || listedCommand(name); }, 30'000);
    const QAction* command = listedCommand(name);
    return command ? command->isEnabled() : findWidget(name)->isEnabled();
}

QString Console::about() const
{
    const QString before = currentTab();
    openTab("About");
    QString words = text("facts") + ' ' + text("passed");
    if (currentTab() == "About")
        openTab(before);
    return words;
}

void Console::click(const QString& button) const
{
    SOON(isEnabled(button));
    QCoreApplication::processEvents(); // A button that has only just appeared has no size yet.
    if (QAction* command = listedCommand(button))
        command->trigger();
    else
        QTest::mouseClick(findWidget(button), Qt::LeftButton);
}

void Console::type(const QString& field, const QString& text) const
{
    QTest::keyClick(findWidget(field), Qt::Key_A, Qt::ControlModifier);
    QTest::keyClick(findWidget(field), Qt::Key_Delete);
    QTest::keyClicks(findWidget(field), text);
}

void Console::choose(const QString& comboBox, const QString& part) const
{
    auto* box = find<QComboBox>(comboBox);
    const int wanted = box->findText(part, Qt::MatchContains);
    QVERIFY(wanted >= 0);
    for (int step = std::abs(wanted - box->currentIndex()); step > 0; --step)
        QTest::keyClick(box, wanted > box->currentIndex() ? Qt::Key_Down : Qt::Key_Up);
}

void Console::chooseFromMenu(const QString& menu, const QString& entry) const
{
    findWidget("account");
    for (QMenu* each : window.findChildren<QMenu*>()) {
        const auto screens = window.findChildren<ui::Screen*>();
        const auto isAway = [each](const ui::Screen* screen) {
            return !screen->isVisible() && screen->findChildren<QMenu*>().contains(each);
        };
        if (each->title().remove('&') != menu || std::ranges::any_of(screens, isAway))
            continue;
        emit each->aboutToShow();
        for (QAction* action : each->actions()) {
            if (action->text().remove('&').startsWith(entry)) {
                action->trigger();
                return;
            }
        }
    }
    throw std::runtime_error("No menu has " + entry.toStdString());
}

void Console::saveAs(const QString& path) const
{
    auto* name = find<QLineEdit>("fileNameEdit");
    name->setText(path);
    QTest::keyClick(name, Qt::Key_Return);
    SOON(QFile::exists(path) && !QApplication::activeModalWidget());
}

void Console::goTo(const QString& screen) const
{
    click("go" + screen);
}

void Console::pick(const QString& view, int columnNumber, const QString& part) const
{
    SOON(!column(view, columnNumber).filter(part).isEmpty());
    const QStringList cells = column(view, columnNumber);
    auto* list = find<QAbstractItemView>(view);
    const QModelIndex cell
        = list->model()->index(static_cast<int>(cells.indexOf(cells.filter(part).first())), columnNumber);
    list->scrollTo(cell);
    QTest::mouseClick(list->viewport(), Qt::LeftButton, {}, list->visualRect(cell).center());
}

void Console::openTab(const QString& title) const
{
    QTabBar* bar = find<QTabWidget>("tabs")->tabBar();
    for (int tab = 0; tab < bar->count(); ++tab) {
        if (bar->isTabVisible(tab) && bar->tabText(tab) == title)
            QTest::mouseClick(bar, Qt::LeftButton, {}, bar->tabRect(tab).center());
    }
    QCOMPARE(currentTab(), title);
}

QString Console::currentTab() const
{
    const QTabWidget* tabs = find<QTabWidget>("tabs");
    return tabs->tabText(tabs->currentIndex());
}

void Console::goToFinding(const QString& part) const
{
    const auto jumps = findWidget("checks")->findChildren<QWidget*>("goToRow");
    const auto jump = std::ranges::find_if(
        jumps, [&](const QWidget* each) { return each->accessibleName().contains(part); });
    QVERIFY2(jump != jumps.end(), qPrintable(part));
    QTest::mouseClick(*jump, Qt::LeftButton);
}

QWidget* Console::focused()
{
    for (QAbstractItemModel* model : window.findChildren<QAbstractItemModel*>()) {
        if (QByteArray(model->metaObject()->className()).startsWith("countersign")
            && !model->findChild<QAbstractItemModelTester*>())
            new QAbstractItemModelTester(model, model);
    }
    // There is no window manager here to hand the focus over.
    QWidget* top = nullptr;
    std::ignore = QTest::qWaitFor([&] {
        top = QApplication::activeModalWidget() ? QApplication::activeModalWidget() : &window;
        if (!top->isActiveWindow())
            top->activateWindow();
        return top->isActiveWindow();
    });
    return QApplication::focusWidget() ? QApplication::focusWidget() : top;
}

void Console::press(const QKeySequence& keys)
{
    QTest::keySequence(focused(), keys);
}

void Console::invoke(const QKeySequence& keys)
{
    const auto isOffered = [&] {
        const auto* workspace = window.findChild<ui::Workspace*>();
        return workspace && std::ranges::any_of(workspace->commands(), [&](const QAction* action) {
                   return action->shortcut() == keys && action->isEnabled();
               });
    };
    if (!QTest::qWaitFor(isOffered, 30'000))
        throw std::runtime_error("Nothing can be done with " + keys.toString().toStdString());
    press(keys);
}

void Console::write(const QString& text)
{
    for (const QChar letter : text)
        letter == '\n' ? press(Qt::Key_Return) : QTest::keyClicks(focused(), letter);
}

void Console::tabTo(const QString& name, const std::optional<QString>& text)
{
    findWidget(name);
    for (int step = 0; focused()->objectName() != name; ++step) {
        if (step == 100)
            throw std::runtime_error("Tab never reaches "
                                     + (name + ", and has come to " + focused()->metaObject()->className()
                                        + ' ' + focused()->objectName())
                                           .toStdString());
        press(Qt::Key_Tab);
    }
    if (text) {
        press(QKeySequence::SelectAll);
        text->isEmpty() ? press(Qt::Key_Backspace) : write(*text);
    }
}

void Console::confirm()
{
    tabTo("confirm");
    const QPointer dialog = QApplication::activeModalWidget();
    press(Qt::Key_Space);
    const auto isOver = [&] { return !dialog || dialog->isHidden(); };
    std::ignore = QTest::qWaitFor([&] { return isOver() || shows("problem"); }, 30'000);
    if (!isOver())
        throw std::runtime_error("The dialog stayed open: " + text("problem").toStdString());
}

void Console::lookOver(const QString& name)
{
    for (const QLabel* label : window.findChildren<QLabel*>())
        QVERIFY2(label->textFormat() == Qt::PlainText, qPrintable(label->text()));
    for (const QWidget* control : window.findChildren<QWidget*>()) {
        const auto* button = qobject_cast<const QPushButton*>(control);
        if (control->isVisible() && (control->focusPolicy() & Qt::TabFocus) && !control->inherits("QTabBar"))
            QVERIFY2(!control->accessibleName().isEmpty() || (button && !button->text().isEmpty()),
                     control->metaObject()->className());
        if (button && button->isVisible() && !button->isEnabled())
            QVERIFY2(!button->accessibleDescription().isEmpty(),
                     qPrintable(button->text() + " does not say why it is disabled"));
    }
    if (const auto* workspace = window.findChild<ui::Workspace*>()) {
        QSet<QKeySequence> taken;
        for (const QAction* action : workspace->commands()) {
            if (action->shortcutContext() == Qt::WidgetShortcut)
                continue; // Its keys count only while its own control has the focus.
            QVERIFY2(!taken.contains(action->shortcut()), qPrintable(action->text() + " shares its keys"));
            taken.insert(action->shortcut());
        }
    }
    if (const QWidget* dialog = QApplication::activeModalWidget()) {
        QVERIFY(dialog->width() <= 1366 && dialog->height() <= 768);
        QTRY_COMPARE(paragraphsCutShortIn(dialog), QStringList());
    }
    const QWidget* top = QApplication::activeModalWidget() ? QApplication::activeModalWidget() : &window;
    QVERIFY2(std::ranges::count_if(top->findChildren<QPushButton*>(),
                                   [](const QPushButton* button) {
                                       return button->isVisible() && ui::isFilled(ui::lookOf(button));
                                   })
                 <= 1,
             "More than one button is filled");
    if (const QStringList jargon = jargonIn(top); !jargon.isEmpty())
        QTest::qFail(qPrintable(name + " has the protocol's words: " + jargon.join('\n')), __FILE__,
                     __LINE__);
    QCOMPARE(window.size(), QSize(1366, 768));
    for (const ui::Screen* screen : window.findChildren<ui::Screen*>()) {
        const QSize least = screen->minimumSizeHint();
        QVERIFY2(least.width() <= 1100 && least.height() <= 600, qPrintable(QString("%1 needs %2 by %3")
                                                                                .arg(screen->objectName())
                                                                                .arg(least.width())
                                                                                .arg(least.height())));
    }

    const QString folder = qEnvironmentVariable("SCREENSHOTS");
    for (const auto& [scheme, suffix] :
         {std::pair(ui::Scheme::Dark, "dark"), std::pair(ui::Scheme::Light, "light")}) {
        if (folder.isEmpty())
            return;
        ui::applyScheme(scheme);
        QTest::qWait(300);
        QVERIFY(window.screen()->grabWindow().save(QString("%1/%2-%3.png").arg(folder, name, suffix)));
    }
}

} // namespace countersign::test
