#pragma once

#include "common/RecordView.h"
#include "common/Screen.h"
#include "decision/Statement.h"

namespace countersign::ui {

class Facts;

/// Everything that was approved, and what became of it.
class DeliveriesScreen : public Screen {
public:
    explicit DeliveriesScreen(Link& link);

private:
    void showCurrent();
    void revoke();
    void lookAgain();
    void retry();
    void saveItsReceipt();
    void testDestination();
    void mark(Action action);

    Link& m_link;
    RecordView* m_list;
    Facts* m_facts;
    Command* m_open;
    Command* m_revoke;
    Command* m_lookAgain;
    Command* m_markArrived;
    Command* m_markLost;
    Command* m_retry;
    Command* m_receipt;
    Command* m_story;
    Command* m_test;
    QTimer m_countdown;
};

} // namespace countersign::ui
