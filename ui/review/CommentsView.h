#pragma once

#include "connection/Preferences.h"
#include "operations/Review.h"
#include "preview/Subject.h"

namespace countersign::ui {

/// What reviewers said when they returned a file or its last version, and this person's comments that are not
/// yet sent. Those outlast the console.
class CommentsView : public QWidget {
    Q_OBJECT

public:
    explicit CommentsView(Preferences& preferences);

    void display(const Review& review);
    const std::vector<RowComment>& drafts() const { return m_drafts; }
    /// Asks for the words. Emptying them takes the comment back.
    void commentOnRow(const RowPlace& place);

signals:
    void placeChosen(const countersign::Finding& place);

private:
    QString key() const { return "comments/" + m_review.id(); }
    void fill();
    void addReturns(const std::vector<DecisionView>& decisions, const QString& title, bool isOfThisFile);
    void addComment(const RowComment& comment, bool isOfThisFile);

    Preferences& m_preferences;
    Review m_review;
    std::vector<RowComment> m_drafts;
};

} // namespace countersign::ui
