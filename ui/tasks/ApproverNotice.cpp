#include "tasks/ApproverNotice.h"

#include "base/Tr.h"
#include "theme/ButtonLook.h"
#include "widgets/Banner.h"
#include "widgets/Layouts.h"
#include "widgets/Screen.h"

#include <QApplication>
#include <QDialog>
#include <QPushButton>
#include <QTimer>
#include <QVBoxLayout>

namespace countersign::ui {

ApproverNotice::ApproverNotice(QDialog* dialog)
    : m_dialog(dialog)
    , m_banner(named(new Banner, "noApprover", {}))
    , m_people(named(new QPushButton, "findApprover", {}))
    , m_policy(named(new QPushButton, "openPolicy", {}))
{
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, dp(6));
    column->setSpacing(dp(6));
    column->addWidget(m_banner);
    column->addWidget(rowOf({m_people, m_policy, nullptr}));
    for (QPushButton* button : {m_people, m_policy})
        styled(button, ButtonLook::Small)->setAutoDefault(false);
    connect(m_people, &QPushButton::clicked, this,
            [this] { leaveFor({Place::People, {}, m_mayEdit ? "addPerson" : ""}); });
    connect(m_policy, &QPushButton::clicked, this, [this] { leaveFor({Place::Policies, m_policyId}); });
    hide();
}

void ApproverNotice::display(const PolicyView& policy)
{
    m_policyId = policy.id;
    m_mayEdit = policy.mayEdit;
    m_people->setText(m_mayEdit ? Tr::tr("Add a colleague…") : Tr::tr("Find an administrator"));
    m_policy->setText(m_mayEdit ? Tr::tr("Change who approves") : Tr::tr("See the policy"));
    m_banner->display(
        policy.lacksApprover
            ? Tr::tr("Nobody could approve what this makes: the policy needs more approvers besides you. An "
                     "administrator can add one, or let people approve their own requests.")
            : QString(),
        Tone::Warning);
    setVisible(policy.lacksApprover);
}

void ApproverNotice::leaveFor(const Target& target)
{
    QWidget* owner = m_dialog->parentWidget();
    while (owner && !qobject_cast<Screen*>(owner))
        owner = owner->parentWidget();
    auto* screen = qobject_cast<Screen*>(owner);
    if (!screen)
        return;
    m_dialog->hide();
    screen->installEventFilter(this);
    emit screen->notice(
        Tr::tr("“%1” is kept as you left it, and opens again when you go back.").arg(m_dialog->windowTitle()),
        Tone::Plain);
    emit screen->wanted(target);
}

bool ApproverNotice::eventFilter(QObject* screen, QEvent* event)
{
    if (event->type() != QEvent::Show)
        return false;
    // The link that led back may open a dialog of its own.
    QTimer::singleShot(0, this, [this, screen] {
        if (QApplication::activeModalWidget() || !m_dialog->parentWidget()->isVisible())
            return;
        screen->removeEventFilter(this);
        m_dialog->open();
    });
    return false;
}

} // namespace countersign::ui
