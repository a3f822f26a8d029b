#pragma once

#include "common/Theme.h"

#include <QWidget>

namespace countersign::ui {

class Command;

/// One of the places that the sidebar leads to.
class Screen : public QWidget {
    Q_OBJECT

signals:
    /// News for the strip at the top of the window.
    void notice(const QString& text, countersign::ui::Tone tone);

    void artifactWanted(const QString& id);
    void taskWanted(const QString& id);
    void storyWanted(const QString& id);

protected:
    /// Side by side, with handles between. The pane with no width takes what is left.
    void setPanes(const std::vector<std::pair<QWidget*, int>>& panes);
};

/// A title with its commands, over a list.
QWidget* titledPane(const QString& title, const QList<Command*>& commands, QWidget* body);
/// One above the other, with no gaps. The part at `stretching` takes the spare height.
QWidget* stackOf(const QList<QWidget*>& parts, qsizetype stretching);

} // namespace countersign::ui
