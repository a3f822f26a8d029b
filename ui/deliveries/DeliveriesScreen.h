#pragma once

#include "api/ArtifactView.h"
#include "api/Deliveries.h"
#include "decision/Statement.h"
#include "widgets/RecordView.h"
#include "widgets/Screen.h"

namespace countersign::ui {

class DeliveryPane;

/// Everything that was approved, and what became of it. A set is one entry.
class DeliveriesScreen : public Screen {
public:
    explicit DeliveriesScreen(Link& link);

    /// A delivery, or the latest of a file's.
    void open(const QString& id) override;

private:
    /// With no id, if none is selected.
    DeliveryView current() const;
    void showCurrent();
    void offerCommands(const DeliveryView& delivery);
    void showLinked(const Result<DeliveryView>& delivery);
    void followLinked();
    void revoke();
    void lookAgain();
    void retry();
    void proposeItsReverse();
    void saveItsReceipt();
    void testDestination();
    void mark(Action action);

    Link& m_link;
    RecordList<ListDeliveries>* m_list;
    CommandAction* m_review;
    CommandAction* m_open;
    CommandAction* m_revoke;
    CommandAction* m_lookAgain;
    CommandAction* m_markArrived;
    CommandAction* m_markLost;
    CommandAction* m_retry;
    CommandAction* m_reverse;
    CommandAction* m_receipt;
    CommandAction* m_story;
    CommandAction* m_test;
    DeliveryPane* m_pane;
    QString m_opening; ///< The id in a link, until it has been looked up.
    DeliveryView m_linked; ///< What a link led to. It may be too old to be among the rows.
};

} // namespace countersign::ui
