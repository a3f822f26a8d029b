#pragma once

#include "api/Tasks.h"
#include "widgets/CommandAction.h"
#include "widgets/RecordView.h"
#include "widgets/Screen.h"

class QTabWidget;

namespace countersign::ui {

class Facts;
class LiveView;
class Timeline;
class TextView;
class StartDialog;

/// Tasks that are running or have run, with their code, their steps and what they printed.
class TasksScreen : public Screen {
public:
    explicit TasksScreen(Link& link);

    void submit(const QString& path);
    /// By the same means as the artifact was made: a task, or a file from elsewhere.
    void makeNewVersion(const ArtifactView& artifact);
    /// At its timeline.
    void open(const QString& taskId) override;

private:
    void fetchPolicies();
    void fetchCurrent();
    void display(const TaskView& task);
    void newTask();
    void stopTask();
    void openAndFollow(StartDialog* dialog);

    Link& m_link;
    RecordList<ListTasks>* m_list;
    Facts* m_facts;
    TextView* m_printed;
    TextView* m_code;
    CommandAction* m_new;
    CommandAction* m_stop;
    CommandAction* m_story;
    CommandAction* m_submit;
    CommandAction* m_newVersion;
    Timeline* m_timeline;
    LiveView* m_live;
    QTabWidget* m_tabs;
    std::vector<PolicyView> m_policies; ///< Those under which this person may run code.
    std::vector<PolicyView> m_intakePolicies; ///< Those under which they may submit a file.
    std::stop_source m_job;
};

} // namespace countersign::ui
