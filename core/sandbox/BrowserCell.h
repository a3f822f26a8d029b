#pragma once

#include "sandbox/CellRpc.h"

#include <thread>

namespace countersign {

/// One task's Chromium, with a fresh profile, in a cell of its own. The cell starts at the first order and
/// ends with this object. The other end is resources/cell/browser_driver.py. Safe on any thread.
class BrowserCell {
public:
    /// `handler` takes its requests to the network.
    BrowserCell(Duration time, qint64 memory, CellSite site, CallHandler handler);
    Q_DISABLE_COPY_MOVE(BrowserCell)
    ~BrowserCell() { end(); }

    bool isRunning() const { return m_isRunning; }
    /// The reply is as untrusted as the page.
    void order(Frame order, OrderDone done);
    /// Gives an order and waits. The frame's header is the reply's value, and a problem is an error.
    Result<Frame> ask(const QJsonObject& header);

    void end();

private:
    Result<> converse(const std::stop_token& stop);

    CellLimits m_limits;
    CellSite m_site;
    CellRpc m_rpc;
    std::atomic<bool> m_isRunning = false;
    std::mutex m_mutex; ///< For what follows.
    bool m_mayStart = true;
    std::jthread m_thread;
};

} // namespace countersign
