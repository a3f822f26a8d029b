#pragma once

#include "api/ArtifactView.h"
#include "theme/Theme.h"
#include "widgets/Target.h"

#include <QJsonObject>
#include <QWidget>

namespace countersign::ui {

class CommandAction;

/// One of the places that the sidebar leads to.
class Screen : public QWidget {
    Q_OBJECT

public:
    /// Shows the record that a link names.
    virtual void open(const QString& /*id*/) {}

signals:
    /// News for a toast, which links to the result if there is one.
    void notice(const QString& text, countersign::ui::Tone tone,
                const std::optional<countersign::ui::Target>& result = {});
    void wanted(const countersign::ui::Target& target);
    void newVersionWanted(const countersign::ArtifactView& artifact);
    /// How much waits here, for the sidebar: "3", "100+", or nothing.
    void waitingChanged(const QString& count);

protected:
    /// Side by side, with handles between. The pane with no width takes what is left.
    void setPanes(const std::vector<std::pair<QWidget*, int>>& panes);
};

/// One above the other, with no gaps. The part at `stretching` takes the spare height.
QWidget* stackOf(const QList<QWidget*>& parts, qsizetype stretching);

/// Moves the focus to the next control in the order of the layouts. Qt's own order is that in which controls
/// were made, which a form that changes cannot keep to.
bool tabAlongLayouts(QWidget* root, bool forwards);

} // namespace countersign::ui
