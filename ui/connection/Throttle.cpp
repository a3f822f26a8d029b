#include "connection/Throttle.h"

#include <QRandomGenerator>

namespace countersign::ui {

Duration withJitter(Duration time)
{
    return time * QRandomGenerator::global()->bounded(75, 126) / 100;
}

Throttle::Throttle(Duration rest, std::function<void()> act)
    : m_restTime(rest)
    , m_act(std::move(act))
{
    m_rest.setSingleShot(true);
    m_rest.callOnTimeout([this] {
        if (std::exchange(m_isWanted, false))
            ask();
    });
}

void Throttle::ask()
{
    m_isWanted = m_rest.isActive();
    if (m_isWanted)
        return;
    m_rest.start(withJitter(m_restTime));
    m_act();
}

} // namespace countersign::ui
