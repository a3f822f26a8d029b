#include "tasks/LiveView.h"

#include "base/Tr.h"
#include "preview/PictureCanvas.h"
#include "widgets/EmptyState.h"
#include "widgets/Label.h"
#include "widgets/Layouts.h"
#include "widgets/Paragraph.h"
#include "widgets/Screen.h"

#include <QHBoxLayout>

namespace countersign::ui {

LiveView::LiveView(Link& link)
    : m_link(link)
    , m_idle(named(new EmptyState, "noBrowser", {}))
    , m_state(named(new Paragraph, "liveState", Tr::tr("What the browser is doing")))
    , m_canvas(named(new PictureCanvas, "livePicture", Tr::tr("The browser's page")))
{
    addWidget(m_idle);
    auto* line = new QHBoxLayout;
    line->addWidget(new Chip(Tr::tr("Live"), Tone::Plain));
    line->addWidget(m_state, 1, Qt::AlignVCenter);
    auto* caption = new QWidget;
    caption->setLayout(line);
    addWidget(stackOf({padded(caption, {20, 10, 20, 10}), m_canvas}, 1));
    m_next.setSingleShot(true);
    m_next.setInterval(300ms);
    connect(&m_next, &QTimer::timeout, this, &LiveView::fetchPicture);
}

void LiveView::follow(const TaskView& task)
{
    const TaskId id = task.browsing ? task.task : TaskId();
    m_idle->display(Tr::tr("No browser is running"),
                    !task.task.isEmpty() && task.state == TaskState::Running
                        ? Tr::tr("If this task opens one, you can watch it here.")
                        : Tr::tr("The timeline has any pictures that were kept."),
                    Icon::Tasks);
    setCurrentIndex(id.isEmpty() ? 0 : 1);
    if (std::exchange(m_taskId, id) != id) {
        m_canvas->clear();
        fetchPicture();
    }
}

void LiveView::showEvent(QShowEvent* event)
{
    QStackedWidget::showEvent(event);
    fetchPicture();
}

void LiveView::fetchPicture()
{
    m_job.request_stop();
    if (m_taskId.isEmpty() || !isVisible())
        return;
    const WatchBrowser wanted{m_taskId, {.box = m_canvas->size() * devicePixelRatio()}};
    m_job = m_link.run(
        this, [wanted](Client& client) { return client.ask(wanted); },
        [this](const Result<Picture>& picture) {
            m_state->display(picture ? Tr::tr("This is the page's own content, so do not trust what it says.")
                                     : picture.error().message,
                             Tone::Muted);
            if (picture)
                m_canvas->setWhole(*picture);
            m_next.start();
        });
}

} // namespace countersign::ui
