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
        return {{Tr::tr("To"), route.recipients.join(", ")},
                {Tr::tr("Bcc"), route.blindCopies.join(", ")},
                {Tr::tr("From"), Tr::tr("%1, through %2").arg(route.sender, plainServer(route.server))}};
    }
    if (kind == DestinationKind::Tool) {
        const ToolRoute route = ToolRoute::of(destination);
        return {{Tr::tr("Tool"), route.tool}, {Tr::tr("Server"), plainDestination(route.server)}};
    }
    return {{Tr::tr("To"), plainDestination(destination)}};
}

RouteView::RouteView()
{
    named(this, "route", Tr::tr("Where it goes"));
    setWidget(m_facts);
    setWidgetResizable(true);
    setFrameShape(QFrame::NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    QSizePolicy policy(QSizePolicy::Preferred, QSizePolicy::Preferred);
    policy.setHeightForWidth(true);
    setSizePolicy(policy);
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

QSize RouteView::sizeHint() const
{
    return {dp(400), heightForWidth(width())};
}

QSize RouteView::minimumSizeHint() const
{
    return {dp(100), fontMetrics().height()};
}

int RouteView::heightForWidth(int width) const
{
    constexpr int kTallest = 150;
    return std::clamp(m_facts->heightForWidth(width), 0, dp(kTallest));
}

} // namespace countersign::ui
