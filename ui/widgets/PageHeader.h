#pragma once

#include "widgets/Label.h"

class QHBoxLayout;
class QPushButton;

namespace countersign::ui {

class CommandAction;
class Paragraph;

/// The top of a screen or a pane: what it shows, a dim line about that, and what can be done with it.
class PageHeader : public QWidget {
public:
    explicit PageHeader(const QString& title = {}, const QString& summary = {});

    void display(const QString& title, const QString& summary);
    /// From left to right, so the filled button goes last.
    void add(QWidget* control);
    void add(const CommandAction* command);
    void addMain(const CommandAction* command);

private:
    Label* m_title;
    Paragraph* m_summary;
    QHBoxLayout* m_line;
};

/// A button that lists what is seldom needed. The commands' own buttons are not shown.
QPushButton* overflowButton(const QList<QAction*>& commands);
/// Lists these when the view is right-clicked, or the menu key is pressed in it.
void offerInContextMenu(QWidget* view, const QList<QAction*>& commands);

} // namespace countersign::ui
