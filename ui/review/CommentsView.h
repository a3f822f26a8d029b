#pragma once

#include "connection/Link.h"
#include "operations/Review.h"

#include <QWidget>

namespace countersign::ui {

/// What reviewers said when they returned a file or its last version. It is hidden while there is nothing.
class CommentsView : public QWidget {
    Q_OBJECT

public:
    explicit CommentsView(const Link& link);

    void display(const Review& review);

signals:
    void placeChosen(const countersign::Finding& place);

private:
    void addReturns(const std::vector<DecisionView>& decisions, const QString& title, bool isOfThisFile);
    QWidget* placeOf(const RowComment& comment, bool isOfThisFile);

    const Link& m_link;
    Review m_review;
};

} // namespace countersign::ui
