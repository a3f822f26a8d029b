#include "tasks/AskForAddress.h"

#include "base/Text.h"
#include "base/Tr.h"
#include "widgets/ReasonDialog.h"

#include <QPushButton>

namespace countersign::ui {

std::optional<RefusedAddress> RefusedAddress::of(const StepView& step)
{
    if (step.state != StepState::Refused || step.kind != StepKind::Request || !step.action)
        return std::nullopt;
    return RefusedAddress{step.target, step.id};
}

std::optional<RefusedAddress> RefusedAddress::firstIn(Client& client, const TaskId& task)
{
    for (ListSteps wanted{task};;) {
        const auto page = client.ask(wanted).value_or(ListSteps::Reply());
        for (const StepView& step : page.items) {
            if (auto refused = of(step))
                return refused;
        }
        wanted.after = page.next;
        if (!wanted.after)
            return std::nullopt;
    }
}

QString RefusedAddress::shown() const
{
    return visible(url.section('?', 0, 0));
}

void askForAddress(Link& link, QWidget* parent, const RefusedAddress& address,
                   const std::function<void(const AskView&)>& filed)
{
    const auto file = [=](Client& client, const QString& reason) -> Result<Done> {
        const AskView ask = TRY(client.ask(AskAdministrator{address.step, reason,
                                                            address.step.isEmpty() ? address.url : QString(),
                                                            address.policy.policy, address.policy.tenant}));
        return Done{.then = [=] { filed(ask); }};
    };
    auto* dialog = new ReasonDialog(link, parent, Tr::tr("Ask for this address"),
                                    Tr::tr("The administrators will be asked to allow %1. If they do, that "
                                           "holds for tasks that start afterwards.")
                                        .arg(address.shown()),
                                    file);
    dialog->leaveUnsigned(Tr::tr("Send the request"), Tr::tr("Why it is needed"));
    dialog->open();
}

RefusalOffer::RefusalOffer(Link& link)
    : Banner(Tr::tr("Ask for it…"), Qt::CTRL | Qt::Key_I)
{
    setObjectName("refusal");
    named(button(), "ask", Tr::tr("Ask an administrator for this address"));
    connect(this, &Banner::clicked, this, [this, &link] {
        const RefusedAddress address = orEmpty(m_address);
        askForAddress(link, this, address, [this, address](const AskView& ask) {
            m_askedFor << address.step + address.policy.policy + address.url;
            showState();
            emit notice(Tr::tr("You have asked the administrators."), Tone::Good,
                        Target{Place::Requests, ask.id});
        });
    });
}

void RefusalOffer::offer(const std::optional<RefusedAddress>& address)
{
    m_address = address;
    showState();
}

void RefusalOffer::showState()
{
    constexpr qsizetype kMaxShownChars = 100;
    const RefusedAddress address = orEmpty(m_address);
    QString place = address.shown().section("://", 1);
    if (place.size() > kMaxShownChars)
        place = place.left(kMaxShownChars) + u'…';
    const bool isAsked = m_askedFor.contains(address.step + address.policy.policy + address.url);
    const QString words = isAsked ? Tr::tr("You have asked for %1. The answer will be in Requests.")
                          : address.step.isEmpty() ? Tr::tr("The policy does not allow %1.")
                                                   : Tr::tr("It was not allowed to reach %1.");
    button()->setHidden(isAsked);
    if (const QString said = m_address ? words.arg(place) : QString(); said != accessibleName())
        display(said, isAsked ? Tone::Good : Tone::Warning);
}

} // namespace countersign::ui
