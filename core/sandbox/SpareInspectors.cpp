#include "sandbox/SpareInspectors.h"

namespace countersign {
namespace {

constexpr size_t kSpareInspectors = 10;
/// To start one takes a core, which the session that has just begun is about to need.
constexpr Duration kInspectorDelay = 300ms;

} // namespace

Result<InspectorCell> SpareInspectors::take(const std::stop_token& stop)
{
    std::unique_lock lock(m_mutex);
    m_lastTaken = std::chrono::steady_clock::now();
    std::erase_if(m_spares, [](const InspectorCell& spare) { return spare.hasEnded(); });
    std::optional<InspectorCell> spare;
    if (!m_spares.empty()) {
        spare = std::move(m_spares.back());
        m_spares.pop_back();
    }
    lock.unlock();
    prepare();
    if (!spare)
        return InspectorCell::start(stop);
    spare->obey(stop);
    return std::move(*spare);
}

void SpareInspectors::prepare()
{
    const std::scoped_lock lock(m_mutex);
    m_isWanted = true;
    if (!m_stocker.joinable())
        m_stocker = std::jthread([this](const std::stop_token& stop) { restock(stop); });
    m_demand.notify_one();
}

void SpareInspectors::restock(const std::stop_token& stop)
{
    std::unique_lock lock(m_mutex);
    while (m_demand.wait(lock, stop, [this] { return m_isWanted; }) && !stop.stop_requested()) {
        if (const auto due = m_lastTaken + kInspectorDelay; std::chrono::steady_clock::now() < due) {
            m_demand.wait_until(lock, stop, due, [] { return false; });
            continue;
        }
        lock.unlock();
        auto made = InspectorCell::start(stop);
        lock.lock();
        if (made)
            m_spares.push_back(std::move(*made));
        // After a fault, the next input meets the same one, and reports it.
        m_isWanted = made && m_spares.size() < kSpareInspectors;
    }
}

} // namespace countersign
