#pragma once

#include "common/Command.h"
#include "common/RecordView.h"
#include "common/Screen.h"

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
    Command* m_run;
    Command* m_schedule;
    Command* m_remove;
    bool m_isStarting = false;
};

} // namespace countersign::ui
