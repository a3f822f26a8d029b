#include "sandbox/WarmCells.h"

namespace countersign {
namespace {

constexpr size_t kMaxShelves = 4;
constexpr size_t kSparesEach = 2;
/// To make a cell takes a core, which the session that has just begun is about to need.
constexpr Duration kRestockDelay = 50ms;

} // namespace

Result<CodeCell> WarmCells::take(const CellSpec& spec, const std::stop_token& stop)
{
    if (!spec.inputs.empty() || spec.isolation != Isolation::Namespaces)
        return make(spec, stop);
    std::optional<CodeCell> spare = takeSpare(spec.limits);
    prepare(spec.limits);
    if (!spare)
        return make(spec, stop);
    spare->cell->obey(stop);
    return std::move(*spare);
}

void WarmCells::prepare(const CellLimits& limits)
{
    const std::scoped_lock lock(m_mutex);
    if (const auto shelf = shelfFor(limits); shelf == m_shelves.end())
        m_shelves.push_front({limits, {}});
    else
        std::rotate(m_shelves.begin(), shelf, shelf + 1);
    if (m_shelves.size() > kMaxShelves)
        m_shelves.pop_back();
    if (!m_stocker.joinable())
        m_stocker = std::jthread([this](const std::stop_token& stop) { restock(stop); });
    m_demand.notify_one();
}

Result<CodeCell> WarmCells::make(CellSpec spec, const std::stop_token& stop)
{
    const File parameters = TRY(File::inMemory("{}"));
    if (spec.inputs.empty())
        spec.inputs = {{"params.json", &parameters}};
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
    const auto isShort = [](const Shelf& shelf) { return shelf.spares.size() < kSparesEach; };
    const auto isEmpty = [](const Shelf& shelf) { return shelf.spares.empty(); };
    std::unique_lock lock(m_mutex);
    while (m_demand.wait(lock, stop, [&] { return std::ranges::any_of(m_shelves, isShort); })
           && !stop.stop_requested()) {
        const CellLimits limits = std::ranges::find_if(m_shelves, isShort)->limits;
        m_demand.wait_for(lock, stop, kRestockDelay, [&] { return std::ranges::any_of(m_shelves, isEmpty); });
        lock.unlock();
        auto made = make({.limits = limits}, stop);
        lock.lock();
        if (const auto shelf = shelfFor(limits); shelf != m_shelves.end() && made)
            shelf->spares.push_back(std::move(*made));
        else if (shelf != m_shelves.end())
            m_shelves.erase(shelf); // The next session meets the same fault, and reports it.
    }
}

} // namespace countersign
