#include "executor/previews/QueryCells.h"

#include <algorithm>

namespace countersign {

namespace {

constexpr qint64 kMaxQueryCells = 4; ///< For each use, in each tenant.
constexpr qint64 kMaxWaitingQuestions = 64;
constexpr Duration kQueryPatience = 2min;

} // namespace

QueryCells::QueryCells(CachedStore& store)
{
    store.listen(&m_timer, [this, &store](const Event& event) { forgetWhatIsErased(store, event); });
    m_timer.callOnTimeout([this] { endUnwanted(); });
    m_timer.setInterval(kQueryPatience / 8);
}

void QueryCells::forgetWhatIsErased(const CachedStore& store, const Event& event)
{
    const bool isOfFiles
        = event.name == "artifact.deleted" || event.name == "artifact.expired" || event.name == "task.erased";
    if (!isOfFiles && event.name != "task.inputs_erased")
        return;
    if (isOfFiles)
        Converters::forget();
    for (Seat& seat : m_seats) {
        // One that shows a row's evidence holds its task's inputs.
        if (isOfFiles || orEmpty(store.artifact(seat.ids.front())).task == event.details["task"].toString())
            seat.wantedUntil.setRemainingTime(0);
    }
    endUnwanted();
}

Result<> QueryCells::ask(const QString& tenant, const QStringList& ids, const Work& work,
                         const std::function<void(const Result<Frame>&)>& done, Use use)
{
    const auto busy
        = [] { return fail(ErrorCode::LimitBusy, "Too many tables are being worked on. Try again soon."); };
    const auto isRival = [&](const Seat& each) { return each.tenant == tenant && each.use == use; };
    if (const auto known
        = std::ranges::find_if(m_seats, [&](const Seat& each) { return isRival(each) && each.ids == ids; });
        known != m_seats.end()) {
        m_seats.splice(m_seats.begin(), m_seats, known);
    } else {
        if (std::ranges::count_if(m_seats, isRival) == kMaxQueryCells) {
            const auto idle = std::find_if(m_seats.rbegin(), m_seats.rend(), [&](const Seat& each) {
                return isRival(each) && each.waiting == 0;
            });
            if (idle == m_seats.rend())
                return busy();
            m_seats.erase(std::next(idle).base());
        }
        m_seats.emplace_front().ids = ids;
        m_seats.front().tenant = tenant;
        m_seats.front().use = use;
    }
    Seat& seat = m_seats.front();
    if (seat.waiting >= kMaxWaitingQuestions)
        return busy();
    ++seat.waiting;
    seat.wantedUntil.setRemainingTime(kQueryPatience);
    m_timer.start();
    seat.worker.run(
        tenant,
        [&seat, work](const std::stop_token& stop) -> Result<Frame> {
            if (!seat.place)
                seat.place = Place{TRY(InspectorCell::start(stop)), stop};
            auto answer = work(*seat.place);
            if (!answer && answer.error().code != ErrorCode::Usage)
                seat.place.reset();
            return answer;
        },
        [&seat, done](const Result<Frame>& answer) {
            --seat.waiting;
            done(answer);
        });
    return {};
}

void QueryCells::endUnwanted()
{
    m_seats.remove_if([](const Seat& seat) { return seat.waiting == 0 && seat.wantedUntil.hasExpired(); });
    if (m_seats.empty())
        m_timer.stop();
}

} // namespace countersign
