#pragma once

#include "api/Policies.h"
#include "widgets/Target.h"

#include <QWidget>

class QDialog;
class QPushButton;

namespace countersign::ui {

class Banner;

/// Tells someone who is about to start a task that nobody could approve what it makes, and leads to the ways
/// out. Its buttons put the dialog aside until its screen is next shown. That is its parent, or holds that.
class ApproverNotice : public QWidget {
public:
    explicit ApproverNotice(QDialog* dialog);

    /// It takes no room unless the policy lacks an approver.
    void display(const PolicyView& policy);

protected:
    bool eventFilter(QObject* screen, QEvent* event) override;

private:
    void leaveFor(const Target& target);

    QDialog* m_dialog;
    Banner* m_banner;
    QPushButton* m_people;
    QPushButton* m_policy;
    QString m_policyId;
    bool m_mayEdit = false;
};

} // namespace countersign::ui
