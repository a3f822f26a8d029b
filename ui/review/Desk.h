#pragma once

#include "connection/Link.h"
#include "connection/Throttle.h"
#include "operations/Review.h"
#include "preview/Subject.h"
#include "review/CommentsView.h"
#include "widgets/CommandAction.h"
#include "widgets/Screen.h"

class QHBoxLayout;

namespace countersign::ui {

class ArtifactPane;
class ChecksView;
class Facts;
class Paragraph;
class QueuePane;

/// A queue, the current file in the middle, and the evidence and decisions beside it.
class Desk : public Screen {
    Q_OBJECT

public:
    /// Shows an artifact that may have left the queue.
    void open(const QString& artifactId) override;

signals:
    /// With the artifact on show, or nothing while none can be acted on.
    void commandsUpdated(const countersign::ArtifactView* artifact);

protected:
    /// Why this person cannot make a decision on this file. Empty if they can.
    using Objection = std::function<QString(const Review&)>;

    Desk(Link& link, QueuePane* queue);

    /// The last one added is the main one, whose objection is spelled out above the buttons.
    void addDecision(CommandAction* command, Objection objection,
                     const std::function<void(const Review&)>& decide);
    /// Asks for a reason, and signs. `consequence` and `done` take the file's name.
    void decideWithReason(const Review& review, Action action, const QString& consequence,
                          const QString& done, const QStringList& reasons = {});
    void addReject(const QStringList& reasons);
    /// With comments on rows, so call it before adding other decisions.
    void addReturn();
    /// Those that are added next go below the earlier ones.
    void startRowOfDecisions();
    /// With nothing to leave out, it is a clean copy.
    void makeCopy(const Omissions& omissions);
    /// Call this before adding the decisions.
    void addRowCommand(CommandAction* command, const Objection& objection,
                       const std::function<void(const RowPlace&)>& act);
    /// Above the decisions.
    void addWideButton(CommandAction* command);
    Link& link() const { return m_link; }
    QueuePane* queue() const { return m_queue; }
    bool isCopying() const { return m_isCopying; }
    CommentsView* comments() const { return m_comments; }
    /// What the preview could not show of the current file.
    QString caveat() const;

private:
    void goToNextFinding();
    void redact();
    void announceCopy(const QString& name, const Result<ArtifactView>& copy);
    void proposeException(qint64 finding);
    void propose();
    void pin(const ProvenField& field);
    void toggleHold();
    void stopChecking();
    void followQueue();
    void fetchCurrent();
    void display(const Result<Review>& review);
    void updateCommands();

    Link& m_link;
    QueuePane* m_queue;
    ArtifactPane* m_artifact;
    CommentsView* m_comments;
    ChecksView* m_checks;
    Facts* m_facts;
    CommandAction* m_timeline;
    CommandAction* m_story;
    CommandAction* m_hold;
    QWidget* m_evidence;
    Paragraph* m_whyNot;
    QHBoxLayout* m_buttons;
    CommandAction* m_copy;
    CommandAction* m_redact;
    CommandAction* m_propose;
    QJsonValue m_queued; ///< The current row, as it was when last looked at.
    Throttle m_recheck{3s, [this] { fetchCurrent(); }};
    Throttle m_followCheck{300ms, [this] { fetchCurrent(); }};
    std::vector<std::pair<CommandAction*, Objection>> m_decisions;
    Result<Review> m_review = fail(ErrorCode::NotFound, {}); ///< What is on show, or why nothing is.
    ArtifactId m_openedId;
    size_t m_findingsVisited = 0;
    bool m_isLoading = false;
    bool m_isCopying = false;
    std::stop_source m_job;
};

} // namespace countersign::ui
