#pragma once

#include "api/Tasks.h"
#include "widgets/RecordView.h"
#include "widgets/Screen.h"

class QButtonGroup;

namespace countersign::ui {

class SearchField;
class StartDialog;
class TaskPane;
class UsablePolicies;

/// Tasks that are running or have run, to search and look into, and the ways to start one.
class TasksScreen : public Screen {
public:
    explicit TasksScreen(Link& link);

    void submit(const QString& path);
    /// By the same means as the file was made: a task, or a file from elsewhere.
    void makeNewVersion(const ArtifactView& artifact);
    /// At its summary. The command "showTimeline" goes on from there.
    void open(const QString& taskId) override;

private:
    QWidget* makeFilters();
    QString wholeSearch() const;
    void search();
    void searchFor(const QString& words);
    void explainIfEmpty();
    void showCurrent();
    void openAndFollow(StartDialog* dialog);

    Link& m_link;
    UsablePolicies* m_policies;
    RecordList<ListTasks>* m_list;
    SearchField* m_search;
    QButtonGroup* m_filters;
    QWidget* m_finder; ///< Holds those two.
    CommandAction* m_new;
    CommandAction* m_submit;
    QAction* m_showAll;
    TaskPane* m_pane;
    std::stop_source m_opening;
};

} // namespace countersign::ui
