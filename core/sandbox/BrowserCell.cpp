#include "sandbox/BrowserCell.h"

#include "base/Limits.h"

#include <QFileInfo>

namespace countersign {

namespace {

constexpr qint64 kLeastBrowserMemory = 2 * kGiB;
constexpr qint64 kBrowserDisk = kGiB;
constexpr qint64 kBrowserProcesses = 128;

} // namespace

BrowserCell::BrowserCell(Duration time, qint64 memory, CallHandler handler)
    : m_limits{time, std::max(memory, kLeastBrowserMemory), kBrowserDisk, kBrowserProcesses}
    , m_switchboard(std::move(handler))
{
}

bool BrowserCell::isRunning() const
{
    const std::scoped_lock lock(m_mutex);
    return m_lastOrder > 0 && !m_ended;
}

void BrowserCell::order(QJsonObject order, Done done)
{
    std::unique_lock lock(m_mutex);
    if (const std::optional<Error> ended = m_ended) {
        lock.unlock();
        done(Failure(*ended));
        return;
    }
    m_waiting[++m_lastOrder] = std::move(done);
    order["op"] = "order";
    order["id"] = m_lastOrder;
    m_switchboard.post({order, {}});
    if (m_lastOrder == 1)
        m_thread = std::jthread([this](const std::stop_token& stop) {
            const Error cause = converse(stop).error();
            failAll({cause.code, "The browser has ended. " + cause.message});
        });
}

void BrowserCell::end()
{
    failAll({ErrorCode::Cancelled, "The task ended first."});
    m_thread = {};
}

/// Only ever ends in an error.
Result<> BrowserCell::converse(const std::stop_token& stop)
{
    if (!QFileInfo(kChromiumPath).isExecutable())
        return fail(ErrorCode::CellUnavailable,
                    "It needs Chromium. Install it with: sudo apt install chromium");
    const auto runtime = TRY(Switchboard::Runtime::with(
        {"browser_driver.py", "browser_pipe.py", "browser_tab.py", "browser_page.js"}));
    const auto cell
        = TRY(startNamespaceCell({.command = {kPythonPath, "-E", "-s", "-S", "-B", "/cell/browser_driver.py",
                                              kChromiumPath, runtime.authority.keyPin()},
                                  .programs = runtime.cellFiles(),
                                  .limits = m_limits,
                                  .guest = Guest::BrowserWithOwnSandbox},
                                 stop));
    for (;;) {
        const Frame reply = TRY(m_switchboard.receive(*cell, runtime.authority));
        std::unique_lock lock(m_mutex);
        const auto waiting = m_waiting.extract(reply.number("id"));
        lock.unlock();
        if (waiting.empty() || reply.text("op") != "reply")
            return fail(ErrorCode::CellFailed, "It sent something that was not asked for.");
        waiting.mapped()(reply);
    }
}

void BrowserCell::failAll(const Error& error)
{
    std::unique_lock lock(m_mutex);
    m_ended = m_ended.value_or(error);
    const auto waiting = std::exchange(m_waiting, {});
    lock.unlock();
    for (const auto& [id, done] : waiting)
        done(Failure(error));
}

} // namespace countersign
