#pragma once

#include "api/Comparisons.h"
#include "widgets/CommandAction.h"
#include "widgets/RecordView.h"
#include "widgets/Screen.h"

class QPushButton;

namespace countersign::ui {

class Banner;
class Facts;
class PageHeader;
class UsablePolicies;
class WorkDialog;

/// The comparisons that this person has saved, to run again or schedule.
class ComparisonsScreen : public Screen {
public:
    explicit ComparisonsScreen(Link& link);

    void open(const QString& id) override { m_list->reveal(id); }

private:
    SavedComparison current() const { return orEmpty(m_list->current()); }
    QWidget* makeDetail();
    void explainIfEmpty();
    void showCurrent();
    void compare();
    void runAgain();
    void edit();
    void schedule();
    void remove();
    void openAndTell(WorkDialog* dialog);
    void sayStarted(const QString& name, const TaskId& task);

    Link& m_link;
    UsablePolicies* m_policies;
    RecordList<ListComparisons>* m_list;
    CommandAction* m_new;
    CommandAction* m_run;
    CommandAction* m_edit;
    CommandAction* m_schedule;
    CommandAction* m_remove;
    PageHeader* m_heading;
    Banner* m_problem;
    Facts* m_ours;
    Facts* m_theirs;
    Facts* m_rules;
    Facts* m_timing;
    QPushButton* m_lastRun;
    QWidget* m_detail;
    bool m_isStarting = false;
};

} // namespace countersign::ui
