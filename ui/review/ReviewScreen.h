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

    /// Shows an artifact that may have left the queue, as to approve it for a second destination.
    void open(const QString& artifactId);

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
    void report(const QJsonObject& delivery);
    void followDelivery();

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
    QString m_openedId;
    QJsonObject m_followed; ///< The latest delivery that this person approved, until it settles.
    std::stop_source m_job;
};

} // namespace countersign::ui
