#pragma once

#include "api/Tasks.h"
#include "connection/Link.h"

#include <QStackedWidget>

namespace countersign::ui {

class EmptyState;
class Paragraph;
class PictureCanvas;

/// What a running task's browser shows. Pictures are fetched only while this is on screen.
class LiveView : public QStackedWidget {
public:
    explicit LiveView(Link& link);

    void follow(const TaskView& task);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void fetchPicture();

    Link& m_link;
    EmptyState* m_idle;
    Paragraph* m_state;
    PictureCanvas* m_canvas;
    TaskId m_taskId; ///< Empty unless its browser is running.
    QTimer m_next;
    std::stop_source m_job;
};

} // namespace countersign::ui
