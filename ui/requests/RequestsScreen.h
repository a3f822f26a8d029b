#pragma once

#include "common/Command.h"
#include "common/RecordView.h"
#include "common/Screen.h"

namespace countersign::ui {

class Facts;

/// Requests to allow an address that was refused: a person's own, or for an administrator everyone's.
class RequestsScreen : public Screen {
public:
    explicit RequestsScreen(Link& link);

private:
    void showCurrent();
    void answer();

    Link& m_link;
    RecordView* m_list;
    Facts* m_facts;
    Command* m_answer;
};

} // namespace countersign::ui
