#pragma once

#include "connection/Link.h"
#include "widgets/Target.h"

#include <QWidget>

class QButtonGroup;
class QMenu;
class QPushButton;

namespace countersign::ui {

QString nameOfPlace(Place place);
QIcon iconOfPlace(Place place);
QKeySequence keysOfPlace(Place place);
constexpr int kPlaceCount = static_cast<int>(Place::Audit) + 1;

/// Leads to each screen, and says who is acting.
class Sidebar : public QWidget {
    Q_OBJECT

public:
    /// `commands` go at its foot, above the person's name, which opens `menu`.
    Sidebar(Link& link, const QList<QPushButton*>& commands, QMenu* menu);

    void setCurrent(Place place);
    void setCount(Place place, const QString& count);

signals:
    void chosen(countersign::ui::Place place);

private:
    QButtonGroup* m_places;
};

} // namespace countersign::ui
