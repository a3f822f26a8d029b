#pragma once

#include "theme/Icons.h"

#include <QLineEdit>

namespace countersign::ui {

/// A field that narrows a list as it is typed in. Escape empties it.
class SearchField : public QLineEdit {
    Q_OBJECT

public:
    SearchField(const QString& objectName, const QString& prompt, Icon icon = Icon::Search);

signals:
    /// Once typing has paused, or Enter is pressed.
    void settled(const QString& text);

protected:
    void keyPressEvent(QKeyEvent* event) override;
};

} // namespace countersign::ui
