#pragma once

#include "widgets/CommandAction.h"
#include "widgets/RecordView.h"
#include "widgets/Screen.h"

namespace countersign::ui {

class Facts;

/// The comparisons that this person has saved, to run again or schedule.
class ComparisonsScreen : public Screen {
public:
    explicit ComparisonsScreen(Link& link);

private:
    QString currentName() const { return m_list->current()["name"].toString(); }
    void showCurrent();
    void runAgain();
    void remove();

    Link& m_link;
    RecordView* m_list;
    Facts* m_facts;
    CommandAction* m_run;
    CommandAction* m_schedule;
    CommandAction* m_remove;
    bool m_isStarting = false;
};

} // namespace countersign::ui
