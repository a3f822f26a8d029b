#pragma once

#include "review/Desk.h"

namespace countersign::ui {

/// Approves the current entry with one signature, once each of its files has been shown, and follows its
/// delivery.
class Approving : public QObject {
public:
    explicit Approving(Desk& desk);

    CommandAction* command() const { return m_approve; }
    /// For one file of several.
    QList<QAction*> exceptions() const { return {m_alone, m_leaveOut}; }

private:
    /// The files that `command` would sign, if the current one is among several. Otherwise none.
    std::optional<QueueFiles> chosenFiles() const;
    const ArtifactView* nextUnseen(const QueueFiles& files) const;
    QString objectionTo(const Review& review) const;
    void reword(const Review& review);
    void approveEntry(const Review& review);
    /// With no `together`, it is for the file on show alone.
    void askToSign(const Review& current, const QueueFiles& together);
    void goToNextWaiting(const QStringList& justSigned);
    void report(const DeliveryView& delivery);
    void followDelivery();

    Desk& m_desk;
    CommandAction* m_approve = nullptr;
    CommandAction* m_alone = nullptr;
    CommandAction* m_leaveOut = nullptr;
    std::optional<DeliveryView>
        m_followed; ///< The latest delivery that this person approved, until it settles.
    std::stop_source m_job;
};

} // namespace countersign::ui
