#pragma once

#include "support/Installation.h"
#include "widgets/Target.h"
#include "window/MainWindow.h"

#include <QAbstractItemView>
#include <QWidget>

namespace countersign::test {

/// Waits, with the event loop running, for what the executor or the keyring takes a moment to bring about.
#define SOON(condition) QTRY_VERIFY_WITH_TIMEOUT(condition, 30'000)

/// A home whose people, "owner" and "analyst", keep their keys in the desktop's keyring.
class KeyringHome : public Sandpit {
public:
    explicit KeyringHome(const PolicyParts& parts = {});

    Caller owner() const { return must(Client::openAs(home(), m_owner)); }
    Caller agent() const { return must(Client::openAs(home(), m_agent)); }
    /// Starts Python as the agent, and returns the task's id.
    QString start(const QString& code, const QString& supersedes = {}) const;
    /// The same, but waits, and returns the task.
    QJsonObject run(const QString& code, const QString& supersedes = {}) const;
    QJsonObject report(const QString& content = "item,value\\nbolt,-1.50\\n") const;

private:
    Identity m_owner;
    Identity m_agent;
};

/// The real window, worked by mouse and keyboard as a person would.
class Console {
public:
    /// `place` is where the person last left it.
    explicit Console(const Home& home, const QString& person = "analyst",
                     std::optional<ui::Place> place = ui::Place::Review);
    /// With SCREENSHOTS set, a test that fails leaves a picture of how far it came.
    ~Console();
    Q_DISABLE_COPY_MOVE(Console)

    /// The visible widget of that name, in the dialog if one is open. Waits for it to appear.
    template <class Widget>
    Widget* find(const QString& name) const
    {
        return qobject_cast<Widget*>(findWidget(name));
    }
    bool shows(const QString& name) const { return visibleWidget(name) != nullptr; }
    /// All the words in and under a widget.
    QString text(const QString& name) const;
    QStringList column(const QString& view, int column) const;
    bool isEnabled(const QString& name) const;
    /// What the About tab of the file on show says. It turns back afterwards.
    QString about() const;

    /// A command that has no button on show is chosen as from its menu.
    void click(const QString& button) const;
    void type(const QString& field, const QString& text) const;
    void choose(const QString& comboBox, const QString& part) const;
    void chooseFromMenu(const QString& menu, const QString& entry) const;
    /// Answers the dialog that asks where to save, and waits for the file.
    void saveAs(const QString& path) const;
    void goTo(const QString& screen) const;
    /// Clicks the first row of a list that has this in a column, once there is one.
    void pick(const QString& view, int columnNumber, const QString& part) const;
    void openTab(const QString& title) const;
    QString currentTab() const;
    /// Clicks the first finding whose place or kind has this in it.
    void goToFinding(const QString& part) const;

    /// These five use only the keyboard, on whatever has the focus. From the first key on, each of the
    /// console's
    /// models is held to Qt's model tester.
    void press(const QKeySequence& keys);
    /// Waits until the menus list these keys for something that can be done, and presses them.
    void invoke(const QKeySequence& keys);
    void write(const QString& text);
    /// Tabs on to a control, and if there is `text`, types that over what it holds.
    void tabTo(const QString& name, const std::optional<QString>& text = {});
    /// Confirms the dialog, and waits until another or none is open.
    void confirm();

    /// Checks what every screen must keep to, in both themes. With SCREENSHOTS set to a folder, it also
    /// saves pictures there.
    void lookOver(const QString& name);

    ui::MainWindow window;

private:
    QWidget* visibleWidget(const QString& name) const;
    QWidget* findWidget(const QString& name) const;
    QAction* listedCommand(const QString& name) const;
    QWidget* focused();
};

} // namespace countersign::test
