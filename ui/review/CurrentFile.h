#pragma once

#include "connection/Throttle.h"
#include "review/QueuePane.h"
#include "review/ReadAhead.h"

namespace countersign::ui {

/// The review of the file that is chosen in a queue, or that a link named, kept up to date.
class CurrentFile : public QObject {
    Q_OBJECT

public:
    CurrentFile(Link& link, QueuePane* queue, QObject* parent);

    /// What is on show, or why nothing is. The error has no message while nothing is chosen.
    const Result<Review>& review() const { return m_review; }
    const std::shared_ptr<KeptAnswers>& kept() const { return m_kept; }
    bool isLoading() const { return m_isLoading; }
    /// Why nothing can be decided now, or nothing.
    QString objection() const;

    /// A file, which may have left the queue, or the first of a task's.
    void open(const QString& id);
    void fetch();
    /// Call this once the file has been shown, so that nothing delays it.
    void readAhead();

signals:
    void changed();
    void objectionChanged();

private:
    bool revealOpened();
    void followQueue();
    void take(const Result<Review>& review);

    Link& m_link;
    QueuePane* m_queue;
    ReadAhead* m_next;
    Result<Review> m_review = fail(ErrorCode::NotFound, {});
    std::shared_ptr<KeptAnswers> m_kept;
    QJsonValue m_queued; ///< The current row, as it was when last looked at.
    QString m_openedId;
    bool m_isLoading = false;
    Throttle m_recheck{3s, [this] { fetch(); }};
    Throttle m_followCheck{300ms, [this] { fetch(); }};
    std::stop_source m_job;
};

} // namespace countersign::ui
