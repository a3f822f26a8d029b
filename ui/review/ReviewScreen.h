#pragma once

#include "client/Review.h"
#include "common/Link.h"
#include "common/Screen.h"

namespace countersign::ui {

class ArtifactPane;
class ChecksView;
class Facts;
class Paragraph;
class QueuePane;

/// The queue, the file in the middle, and the evidence and decision beside it.
class ReviewScreen : public Screen {
    Q_OBJECT

public:
    explicit ReviewScreen(Link& link);

signals:
    /// "3", "100+", or nothing.
    void waitingChanged(const QString& count);

private:
    QWidget* makeDecisionBar();
    void fetchCurrent();
    void display(const Result<Review>& review);
    void updateCommands();
    void approve();
    void reject();
    void follow(const QJsonObject& delivery);

    Link& m_link;
    QueuePane* m_queue;
    ArtifactPane* m_artifact;
    ChecksView* m_checks;
    Facts* m_facts;
    QWidget* m_evidence;
    Paragraph* m_whyNot;
    Command* m_approve;
    Command* m_reject;
    Result<Review> m_review = fail(ErrorCode::NotFound, {}); ///< What is on show, or why nothing is.
    std::stop_source m_job;
};

} // namespace countersign::ui
