#pragma once

#include "sandbox/Switchboard.h"

#include <thread>

namespace countersign {

constexpr const char* kChromiumPath = "/usr/lib/chromium/chromium";

/// One task's Chromium, with a fresh profile, in a cell of its own. The cell starts at the first order and
/// ends with this object. The other end is resources/cell/browser_driver.py. Safe on any thread.
class BrowserCell {
public:
    /// The reply is the browser's word, and as untrusted as the page.
    using Done = std::function<void(const Result<Frame>&)>;

    /// `handler` takes its requests to the network.
    BrowserCell(Duration time, qint64 memory, CallHandler handler);
    Q_DISABLE_COPY_MOVE(BrowserCell)
    ~BrowserCell() { end(); }

    bool isRunning() const;
    /// `done` is called once, and must not wait.
    void order(QJsonObject order, Done done);
    void end();

private:
    Result<> converse(const std::stop_token& stop);
    void failAll(const Error& error);

    CellLimits m_limits;
    Switchboard m_switchboard;
    mutable std::mutex m_mutex;
    std::map<qint64, Done> m_waiting;
    qint64 m_lastOrder = 0;
    std::optional<Error> m_ended;
    std::jthread m_thread;
};

} // namespace countersign
