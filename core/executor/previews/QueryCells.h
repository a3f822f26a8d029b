#pragma once

#include "executor/CachedStore.h"
#include "executor/Workers.h"
#include "sandbox/InspectorCell.h"

#include <QDeadlineTimer>
#include <QTimer>

#include <list>

namespace countersign {

/// Keeps an inspector for each of the few files that people are sorting, filtering, comparing or paging
/// through. A cell only ever sees the artifacts that it was started for.
class QueryCells {
public:
    struct Place {
        InspectorCell cell;
        std::stop_token stop;
        std::shared_ptr<void> kept; ///< Whatever the work wants again next time.
    };
    using Work = std::function<Result<Frame>(Place&)>;

    /// Each has cells of its own, so that turning pages neither waits for a sort nor costs anyone theirs.
    enum class Use : std::uint8_t { Study, Paging };

    explicit QueryCells(CachedStore& store);

    /// The caller has checked that the asker may see what `ids` name.
    Result<> ask(const QString& tenant, const QStringList& ids, const Work& work,
                 const std::function<void(const Result<Frame>&)>& done, Use use = Use::Study);
    void stop() { m_seats.clear(); }

private:
    struct Seat {
        QString tenant;
        Use use = Use::Study;
        QStringList ids;
        qint64 waiting = 0;
        QDeadlineTimer wantedUntil;
        std::optional<Place> place; ///< Only its worker touches this.
        Workers worker{1, Workers::Manner::Lasting};
    };

    void forgetWhatIsErased(const CachedStore& store, const Event& event);
    void endUnwanted();

    std::list<Seat> m_seats; ///< The one that was last asked comes first.
    QTimer m_timer;
};

} // namespace countersign
