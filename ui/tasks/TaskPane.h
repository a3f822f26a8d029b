#pragma once

#include "api/Tasks.h"
#include "connection/Link.h"
#include "widgets/Screen.h"

class QStackedWidget;
class QTabWidget;

namespace countersign::ui {

class Chip;
class EmptyState;
class LiveView;
class PageHeader;
class TaskOutcome;
class TextView;
class Timeline;

/// One task: what came of it, its steps, its browser and its code.
class TaskPane : public QWidget {
public:
    /// Its commands and its news are `screen`'s.
    TaskPane(Link& link, Screen* screen);

    /// Fetches the rest of it. With none, the pane is blank.
    void follow(const std::optional<TaskSummary>& listed);
    void showSummary();
    /// What can be done with the task on show.
    QList<QAction*> commands() const;

private:
    void displayHeading(const TaskSummary& task);
    void display(const TaskView& task);
    void stop();

    Link& m_link;
    Screen* m_screen;
    CommandAction* m_stop;
    CommandAction* m_story;
    CommandAction* m_newVersion;
    CommandAction* m_showTimeline;
    CommandAction* m_copyId;
    PageHeader* m_header;
    Chip* m_standing;
    TaskOutcome* m_outcome;
    EmptyState* m_unloaded;
    QStackedWidget* m_summary; ///< One of those two.
    Timeline* m_timeline;
    LiveView* m_live;
    TextView* m_code;
    QTabWidget* m_tabs;
    TaskSummary m_task;
    std::stop_source m_job;
};

} // namespace countersign::ui
