#include "review/CurrentFile.h"

#include "api/Tasks.h"
#include "base/Tr.h"

namespace countersign::ui {
namespace {

Result<Review> reviewOfFileOrTask(Client& client, const QString& id)
{
    Result<Review> review = Review::fetch(client, id);
    if (review || review.error().code != ErrorCode::NotFound)
        return review;
    const Result<TaskView> task = client.ask(GetTask{id});
    return task && !task->artifacts.empty() ? Review::fetch(client, task->artifacts.front().id) : review;
}

bool awaitsCheck(const ArtifactView& file)
{
    return file.state == ArtifactState::Checking
           || std::ranges::count(orEmpty(file.cleanCopies), ArtifactState::Checking, &CopyView::state) > 0;
}

} // namespace

CurrentFile::CurrentFile(Link& link, QueuePane* queue, QObject* parent)
    : QObject(parent)
    , m_link(link)
    , m_queue(queue)
    , m_next(new ReadAhead(link, this))
{
    connect(queue->view(), &RecordView::currentRecordChanged, this, &CurrentFile::followQueue);
    connect(&link, &Link::progressed, this, [this] {
        if (m_review && !m_isLoading && awaitsCheck(m_review->artifact))
            m_followCheck.ask();
    });
    connect(&link, &Link::disconnected, this, &CurrentFile::objectionChanged);
}

QString CurrentFile::objection() const
{
    if (m_isLoading)
        return Tr::tr("Loading…");
    if (!m_review)
        return m_review.error().message.isEmpty() ? Tr::tr("No file is selected.") : m_review.error().message;
    return m_link.isConnected() ? QString() : Tr::tr("Countersign is not connected.");
}

void CurrentFile::open(const QString& id)
{
    m_openedId = id;
    if (revealOpened())
        return;
    m_queue->view()->letGo();
    fetch();
}

bool CurrentFile::revealOpened()
{
    const QueueModel& queue = *m_queue->model();
    for (int row = 0; !m_openedId.isEmpty() && row < queue.rowCount(); ++row) {
        if (const ArtifactView& file = queue.at(row); file.id == m_openedId || file.task == m_openedId) {
            m_openedId.clear();
            m_queue->view()->reveal(file.id);
            return true;
        }
    }
    return false;
}

/// On a busy team the queue changes all the time, and seldom in the file that is on show.
void CurrentFile::followQueue()
{
    if (!m_queue->view()->currentIndex().isValid() && revealOpened())
        return;
    const QJsonValue queued = encode(m_queue->view()->current());
    if (std::exchange(m_queued, queued) != queued || !m_review)
        fetch();
    else if (m_queue->isVisible())
        m_recheck.ask();
}

void CurrentFile::fetch()
{
    m_job.request_stop();
    const auto queued = m_queue->view()->current();
    if (queued)
        m_openedId.clear();
    const QString id = queued ? QString(queued->id) : m_openedId;
    // Until the newly chosen file is on show, a quick keystroke must not decide on the last one.
    const bool isAnother = !m_review || (m_review->id() != id && m_review->artifact.task != id);
    m_isLoading = !id.isEmpty() && (m_isLoading || isAnother);
    if (id.isEmpty()) {
        take(fail(ErrorCode::NotFound, {}));
        return;
    }
    m_job = m_link.run(
        this,
        [id, shown = m_isLoading ? ArtifactId() : m_review->id()](Client& client) {
            return shown.isEmpty() ? reviewOfFileOrTask(client, id) : Review::fetchAgain(client, shown);
        },
        [this](const Result<Review>& review) {
            m_isLoading = false;
            take(review);
        });
    if (const auto ready = isAnother ? m_next->take(id) : std::nullopt) {
        m_kept = ready->kept;
        take(ready->review);
        m_kept.reset();
    } else {
        emit objectionChanged();
    }
}

void CurrentFile::take(const Result<Review>& review)
{
    m_review = review;
    emit changed();
    emit objectionChanged();
}

void CurrentFile::readAhead()
{
    const int row = m_queue->view()->currentIndex().row();
    if (row >= 0 && row + 1 < m_queue->model()->rowCount())
        m_next->prepare(m_queue->model()->at(row + 1).id);
}

} // namespace countersign::ui
