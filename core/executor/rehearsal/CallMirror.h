#pragma once

#include <QObject>

#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <set>

namespace countersign {

class LiveSession;

/// Makes a rehearsal's calls again in its real run, in the same order and at the real run's own pace. Nothing
/// goes back the other way. Main thread only.
class CallMirror {
public:
    /// May be called on any thread, even after the session has gone.
    using Done = std::function<void()>;
    using Call = std::function<void(LiveSession& real, const Done& done)>;

    explicit CallMirror(LiveSession& real);
    ~CallMirror();
    Q_DISABLE_COPY_MOVE(CallMirror)

    /// It waits until no job is unfinished but those that were in the rehearsal, when it was made there.
    void add(std::set<qint64> unfinished, Call call, qint64 bytes);
    void addClosing(std::set<qint64> unfinished);

private:
    struct Waiting {
        std::set<qint64> unfinished;
        Call call;
        qint64 bytes = 0;
    };
    /// How other threads find this, for as long as it lasts.
    struct Bell {
        std::mutex mutex;
        CallMirror* mirror = nullptr;
    };

    void advance();
    Done goOnAfterwards() const;

    LiveSession& m_real;
    QObject m_context;
    std::shared_ptr<Bell> m_bell = std::make_shared<Bell>();
    std::deque<Waiting> m_waiting;
    qint64 m_bytes = 0;
    bool m_isBusy = false;
};

} // namespace countersign
