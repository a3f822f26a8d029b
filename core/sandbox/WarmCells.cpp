#include "sandbox/WarmCells.h"

namespace countersign {
namespace {

constexpr size_t kMaxShelves = 4;
constexpr size_t kSparesEach = 2;
constexpr size_t kSparesForBurst = 12; ///< On the shelf that was last wanted.
constexpr qint64 kManySessions = 24;
/// To make a cell takes a core, which the session that has just begun is about to need.
constexpr Duration kRestockDelay = 50ms;
constexpr Duration kBurstRestockDelay = 500ms;

} // namespace

Result<CodeCell> WarmCells::take(const CellSpec& spec, const std::stop_token& stop)
{
    if (spec.isolation != Isolation::Namespaces)
        return make(spec, stop);
    std::optional<CodeCell> spare = takeSpare(spec.limits);
    prepare(spec.limits);
    if (!spare)
        return make(spec, stop);
    spare->cell->obey(stop);
    TRY(spare->cell->addInputs(spec.inputs));
    return std::move(*spare);
}

void WarmCells::prepare(const CellLimits& limits)
{
    const std::scoped_lock lock(m_mutex);
    if (const auto shelf = shelfFor(limits); shelf == m_shelves.end())
        m_shelves.push_front({limits, {}});
    else
        std::rotate(m_shelves.begin(), shelf, shelf + 1);
    if (m_lastTaken == decltype(m_lastTaken)()) // The first session is likely to follow at once.
        m_lastTaken = std::chrono::steady_clock::now();
    if (m_shelves.size() > kMaxShelves)
        m_shelves.pop_back();
    if (!m_stocker.joinable())
        m_stocker = std::jthread([this](const std::stop_token& stop) { restock(stop); });
    m_demand.notify_one();
}

bool WarmCells::isShort(const Shelf& shelf) const
{
    const bool expectsBurst = &shelf == &m_shelves.front() && m_openSessions < kManySessions;
    return shelf.spares.size() < (expectsBurst ? kSparesForBurst : kSparesEach);
}

Result<CodeCell> WarmCells::make(const CellSpec& spec, const std::stop_token& stop)
{
    if (spec.isolation != Isolation::Namespaces)
        return CodeCell::start(spec, stop); // Nothing can fork into gVisor.
    auto warmed = CodeCell::start(spec, stop, &m_forkServer);
    if (warmed || stop.stop_requested())
        return warmed;
    // A cold cell has the same walls. This one is not used, as something half confined may have entered it.
    qWarning("%s", qUtf8Printable(warmed.error().message));
    return CodeCell::start(spec, stop);
}

std::optional<CodeCell> WarmCells::takeSpare(const CellLimits& limits)
{
    const std::scoped_lock lock(m_mutex);
    m_lastTaken = std::chrono::steady_clock::now();
    const auto shelf = shelfFor(limits);
    if (shelf == m_shelves.end())
        return std::nullopt;
    std::erase_if(shelf->spares, [](const CodeCell& spare) { return spare.cell->hasEnded(); });
    if (shelf->spares.empty())
        return std::nullopt;
    CodeCell spare = std::move(shelf->spares.back());
    shelf->spares.pop_back();
    return spare;
}

/// The time limit is not built into a cell.
std::deque<WarmCells::Shelf>::iterator WarmCells::shelfFor(const CellLimits& limits)
{
    return std::ranges::find_if(m_shelves, [&](const Shelf& shelf) {
        return shelf.limits.memory == limits.memory && shelf.limits.disk == limits.disk
               && shelf.limits.processes == limits.processes;
    });
}

void WarmCells::restock(const std::stop_token& stop)
{
    const auto wantsMore = std::bind_front(&WarmCells::isShort, this);
    const auto isEmpty = [](const Shelf& shelf) { return shelf.spares.empty(); };
    const auto sparesOf = [](const Shelf& shelf) { return shelf.spares.size(); };
    std::unique_lock lock(m_mutex);
    while (m_demand.wait(lock, stop, [&] { return std::ranges::any_of(m_shelves, wantsMore); })
           && !stop.stop_requested()) {
        const Shelf& barest = *std::ranges::min_element(m_shelves, {}, sparesOf);
        const bool isUrgent = barest.spares.size() < kSparesEach;
        const CellLimits limits = isUrgent ? barest.limits : m_shelves.front().limits;
        if (const auto due = m_lastTaken + (isUrgent ? kRestockDelay : kBurstRestockDelay);
            !isEmpty(barest) && std::chrono::steady_clock::now() < due) {
            m_demand.wait_until(lock, stop, due, [&, taken = m_lastTaken] {
                return m_lastTaken != taken || std::ranges::any_of(m_shelves, isEmpty);
            });
            continue;
        }
        lock.unlock();
        auto made = make({.limits = limits, .takesInputsLater = true}, stop);
        lock.lock();
        if (const auto shelf = shelfFor(limits); shelf != m_shelves.end() && made)
            shelf->spares.push_back(std::move(*made));
        else if (shelf != m_shelves.end())
            m_shelves.erase(shelf); // The next session meets the same fault, and reports it.
    }
}

} // namespace countersign
