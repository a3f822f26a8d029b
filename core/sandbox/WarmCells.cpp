#include "sandbox/WarmCells.h"

#include "sandbox/Cluster.h"
#include "sandbox/RemoteCell.h"

#include <QDeadlineTimer>

namespace countersign {
namespace {

constexpr size_t kMaxShelves = 4;
constexpr size_t kSparesEach = 2;
constexpr size_t kSparesForBurst = 12; ///< On the shelf that was last wanted.
constexpr qint64 kManySessions = 24;
/// To make a cell takes a core, which the session that has just begun is about to need.
constexpr Duration kRestockDelay = 50ms;
constexpr Duration kBurstRestockDelay = 500ms;
constexpr Duration kBetweenTendings = 15s;

/// gVisor's inputs cannot be added later, and a remote cell's memory is fixed as it starts.
bool mayBeSpare(const CellSpec& spec)
{
    return spec.site.isRemote() ? spec.inputBytes() <= kSpareInputBytes
                                : spec.site.isolation != Isolation::Gvisor;
}

/// For a cell that nothing can be forked into. No task's code has reached it yet.
Result<> loadPandasIn(Cell& cell, const CellLimits& limits)
{
    constexpr Duration kLoadingTime = 3min;
    cell.renewLimits({kLoadingTime, limits.memory, limits.disk, limits.processes});
    TRY(cell.send({{{"op", "order"}, {"id", -1}, {"action", "warm"}}}));
    while (TRY(cell.receive()).text("op") != "reply") {
    }
    return {};
}

} // namespace

Result<CodeCell> WarmCells::take(const CellSpec& spec, const std::stop_token& stop)
{
    if (!mayBeSpare(spec))
        return make(spec, stop);
    std::optional<CodeCell> spare = takeSpare(spec);
    if (spare
        && !spare->cell->tend()) // Its node may have gone, and that is no reason for this session to fail.
        spare.reset();
    prepare(spec);
    if (!spare)
        return make(spec, stop);
    spare->cell->obey(stop);
    TRY(spare->cell->addInputs(spec.inputs));
    return std::move(*spare);
}

void WarmCells::prepare(const CellSpec& spec)
{
    if (!mayBeSpare(spec))
        return;
    const std::scoped_lock lock(m_mutex);
    if (const auto shelf = shelfFor(spec); shelf == m_shelves.end())
        m_shelves.push_front({{.limits = spec.limits, .site = spec.site, .takesInputsLater = true}, {}});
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
    const CellSite& site = shelf.spec.site;
    const bool isLatest = &shelf == &m_shelves.front();
    if (site.cluster) {
        const auto wanted = static_cast<size_t>(site.cluster->settings().spares);
        return shelf.spares.size() < (isLatest ? wanted : std::min(wanted, kSparesEach));
    }
    // Only forked ones share their memory.
    const bool expectsBurst = isLatest && !site.image && m_openSessions < kManySessions;
    return shelf.spares.size() < (expectsBurst ? kSparesForBurst : kSparesEach);
}

Result<CodeCell> WarmCells::make(const CellSpec& spec, const std::stop_token& stop)
{
    if (spec.site != CellSite()) {
        CodeCell cell = TRY(CodeCell::start(spec, stop));
        if (spec.takesInputsLater)
            TRY(loadPandasIn(*cell.cell, spec.limits));
        return cell;
    }
    auto warmed = CodeCell::start(spec, stop, &m_forkServer);
    if (warmed || stop.stop_requested())
        return warmed;
    // A cold cell has the same walls. This one is not used, as something half confined may have entered it.
    qWarning("%s", qUtf8Printable(warmed.error().message));
    return CodeCell::start(spec, stop);
}

std::optional<CodeCell> WarmCells::takeSpare(const CellSpec& spec)
{
    const std::scoped_lock lock(m_mutex);
    m_lastTaken = std::chrono::steady_clock::now();
    const auto shelf = shelfFor(spec);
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
std::deque<WarmCells::Shelf>::iterator WarmCells::shelfFor(const CellSpec& spec)
{
    const auto build = [](const CellSpec& each) {
        return std::tie(each.site, each.limits.memory, each.limits.disk, each.limits.processes);
    };
    return std::ranges::find_if(m_shelves,
                                [&](const Shelf& shelf) { return build(shelf.spec) == build(spec); });
}

/// A Pod that hears nothing for a while ends. Each is off its shelf only while it is asked.
void WarmCells::tend(std::unique_lock<std::mutex>& lock)
{
    std::vector<CellSpec> turns;
    for (const Shelf& shelf : m_shelves)
        turns.insert(turns.end(), shelf.spec.site.cluster ? shelf.spares.size() : 0, shelf.spec);
    for (const CellSpec& spec : turns) {
        auto shelf = shelfFor(spec);
        if (shelf == m_shelves.end() || shelf->spares.empty())
            continue;
        CodeCell spare = std::move(shelf->spares.front());
        shelf->spares.erase(shelf->spares.begin());
        lock.unlock();
        const bool answers = spare.cell->tend().has_value();
        lock.lock();
        if (shelf = shelfFor(spec); answers && shelf != m_shelves.end())
            shelf->spares.push_back(std::move(spare));
    }
}

void WarmCells::restock(const std::stop_token& stop)
{
    const auto wantsMore = std::bind_front(&WarmCells::isShort, this);
    const auto isEmpty = [this](const Shelf& shelf) { return shelf.spares.empty() && isShort(shelf); };
    const auto plenty
        = [this](const Shelf& shelf) { return std::pair(!isShort(shelf), shelf.spares.size()); };
    std::unique_lock lock(m_mutex);
    for (QDeadlineTimer tending(kBetweenTendings); !stop.stop_requested();) {
        if (tending.hasExpired()) {
            tend(lock);
            tending.setRemainingTime(kBetweenTendings);
        }
        if (!m_demand.wait_for(lock, stop, Duration(tending.remainingTime()),
                               [&] { return std::ranges::any_of(m_shelves, wantsMore); })
            || stop.stop_requested())
            continue;
        const Shelf& barest = *std::ranges::min_element(m_shelves, {}, plenty);
        const bool isUrgent = barest.spares.size() < kSparesEach;
        const CellSpec spec = barest.spec;
        if (const auto due = m_lastTaken + (isUrgent ? kRestockDelay : kBurstRestockDelay);
            !isEmpty(barest) && std::chrono::steady_clock::now() < due) {
            m_demand.wait_until(lock, stop, due, [&, taken = m_lastTaken] {
                return m_lastTaken != taken || std::ranges::any_of(m_shelves, isEmpty);
            });
            continue;
        }
        lock.unlock();
        auto made = make(spec, stop);
        lock.lock();
        if (const auto shelf = shelfFor(spec); shelf != m_shelves.end() && made)
            shelf->spares.push_back(std::move(*made));
        else if (shelf != m_shelves.end())
            m_shelves.erase(shelf); // The next session meets the same fault, and reports it.
    }
}

} // namespace countersign
