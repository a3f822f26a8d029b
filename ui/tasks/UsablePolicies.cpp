#include "tasks/UsablePolicies.h"

#include "base/Tr.h"
#include "widgets/CommandAction.h"
#include "widgets/Screen.h"

namespace countersign::ui {

UsablePolicies::UsablePolicies(Link& link, Screen* screen)
    : QObject(screen)
    , m_all(fail(ErrorCode::Unreachable, Tr::tr("Loading…")))
    , m_remedy(new QAction(Tr::tr("Go to Policies"), this))
{
    connect(m_remedy, &QAction::triggered, screen, [screen] { emit screen->wanted({Place::Policies}); });
    connect(&link, &Link::rulesChanged, this, [this, &link] {
        link.run(
            this, [](Client& client) { return client.list(ListPolicies()); },
            [this](const Result<std::vector<PolicyView>>& policies) {
                m_all = policies;
                emit changed();
            });
    });
}

std::vector<PolicyView> UsablePolicies::forUse(Use use) const
{
    std::vector<PolicyView> usable = m_all.value_or(std::vector<PolicyView>());
    std::erase_if(usable, [use](const PolicyView& policy) { return !(policy.*use); });
    return usable;
}

QString UsablePolicies::whyNone(Use use) const
{
    if (!m_all)
        return m_all.error().message;
    if (std::ranges::any_of(*m_all, use))
        return {};
    return use == &PolicyView::mayCompare
               ? Tr::tr("No policy lets you compare prices. An administrator can add you to one.")
               : Tr::tr("No policy lists you among those who may ask. An administrator can add you to one.");
}

void UsablePolicies::govern(CommandAction* command, Use use)
{
    command->setProperty("isGlobal", true);
    command->disableBecause(whyNone(use));
    connect(this, &UsablePolicies::changed, command, [=, this] { command->disableBecause(whyNone(use)); });
}

} // namespace countersign::ui
