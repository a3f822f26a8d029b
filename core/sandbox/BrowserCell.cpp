#include "sandbox/BrowserCell.h"

#include "base/Limits.h"
#include "sandbox/BackEnds.h"
#include "sandbox/BrowserProgram.h"

#include <future>

namespace countersign {

namespace {

constexpr qint64 kLeastBrowserMemory = 2 * kGiB;
constexpr qint64 kBrowserDisk = kGiB;
constexpr qint64 kBrowserProcesses = 128;

} // namespace

BrowserCell::BrowserCell(Duration time, qint64 memory, CellSite site, CallHandler handler)
    : m_limits{time, std::max(memory, kLeastBrowserMemory), kBrowserDisk, kBrowserProcesses}
    , m_site(std::move(site))
    , m_rpc(std::move(handler))
{
}

void BrowserCell::order(Frame order, OrderDone done)
{
    m_rpc.order(std::move(order), std::move(done));
    const std::scoped_lock lock(m_mutex);
    if (!std::exchange(m_mayStart, false))
        return;
    m_isRunning = true;
    m_thread = std::jthread([this](const std::stop_token& stop) {
        const Error cause = converse(stop).error();
        m_isRunning = false;
        m_rpc.failOrders({cause.code, "The browser has ended. " + cause.message});
    });
}

Result<Frame> BrowserCell::ask(const QJsonObject& header)
{
    const auto promise = std::make_shared<std::promise<Result<Frame>>>();
    order({header, {}}, [promise](const Result<Frame>& reply) { promise->set_value(reply); });
    const Frame reply = TRY(promise->get_future().get());
    if (reply.header.contains("problem"))
        return fail(ErrorCode::BrowserFailed, reply.text("problem").left(2 * kKiB));
    return Frame{reply.header["value"].toObject(), reply.body};
}

void BrowserCell::end()
{
    m_rpc.failOrders({ErrorCode::Cancelled, "The task ended first."});
    std::unique_lock lock(m_mutex);
    m_mayStart = false;
    const std::jthread ending = std::move(m_thread);
    lock.unlock();
}

/// Only ever ends in an error.
Result<> BrowserCell::converse(const std::stop_token& stop)
{
    const BrowserProgram browser
        = TRY(m_site.image ? BrowserProgram::findIn(m_site.root()) : BrowserProgram::find());
    const auto runtime = TRY(CellRpc::Runtime::with(
        {"browser_automation.py", "browser_catalogue.js", "browser_catalogue.py", "browser_document.py",
         "browser_driver.py", "browser_input.py", "browser_page.js", "browser_pipe.py", "browser_reading.py",
         "browser_report.py", "browser_tab.py", "browser_traffic.py", "browser_windows.py"}));
    const auto cell
        = TRY(startCell({.command = {kPythonPath, "-E", "-s", "-S", "-B", "/cell/browser_driver.py",
                                     browser.pathInCell, runtime.authority.keyPin()},
                         .programs = runtime.cellFiles(),
                         .limits = m_limits,
                         .guest = Guest::BrowserWithOwnSandbox,
                         .site = m_site,
                         .lentFolder = browser.folderToLend},
                        stop));
    TRY(m_rpc.receive(*cell, runtime.authority));
    return fail(ErrorCode::CellFailed, "It sent something that was not asked for.");
}

} // namespace countersign
