#include "deliveries/RouteView.h"

#include "base/Tr.h"
#include "policy/EffectRule.h"
#include "widgets/Paragraph.h"
#include "wording/PlainWords.h"

namespace countersign::ui {

Facts::List factsOfRoute(const QString& destination)
{
    const auto kind = kindOfDestination(QUrl(destination));
    if (kind == DestinationKind::Mail) {
        const MailRoute route = MailRoute::of(destination);
        // The mail itself shows all but its Bcc, so no long list may push that out of sight.
        return {{Tr::tr("Bcc"), route.blindCopies.join(", ")},
                {Tr::tr("To"), route.recipients.join(", ")},
                {Tr::tr("From"), Tr::tr("%1, through %2").arg(route.sender, plainServer(route.server))}};
    }
    if (kind == DestinationKind::Tool) {
        const ToolRoute route = ToolRoute::of(destination);
        return {{Tr::tr("Tool"), route.tool}, {Tr::tr("Server"), plainDestination(route.server)}};
    }
    return {{Tr::tr("To"), plainDestination(destination)}};
}

RouteView::RouteView(Facts* facts)
    : CappedArea(facts, 150)
    , m_facts(facts)
{
    named(this, "route", Tr::tr("Where it goes"));
    hide();
}

void RouteView::display(const QString& destination)
{
    m_facts->display(factsOfRoute(destination));
    for (QWidget* part : m_facts->findChildren<QWidget*>(Qt::FindDirectChildrenOnly))
        part->show(); // At once, so that it counts towards the height.
    setHidden(destination.isEmpty());
    updateGeometry();
}

} // namespace countersign::ui
