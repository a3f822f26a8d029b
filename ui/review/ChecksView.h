#pragma once

#include "client/Review.h"

#include <QWidget>

namespace countersign::ui {

/// What was found in an artifact, and then which checks it passed.
class ChecksView : public QWidget {
    Q_OBJECT

public:
    ChecksView();
    void display(const Review& review);

signals:
    void findingChosen(const countersign::Finding& finding);

private:
    void addFinding(const Finding& finding);

    QJsonArray m_shown;
};

} // namespace countersign::ui
