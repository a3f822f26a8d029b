#include "executor/Workers.h"

#include <QCoreApplication>

#include <sys/resource.h>

namespace countersign {

void guardInBackground(const std::function<void()>& work)
{
    try {
        work();
    } catch (const StoreFailure& failure) {
        // Clients would wait for ever on work that cannot be recorded. The next start takes it up again.
        qCritical("%s", qPrintable(failure.error.message));
        QCoreApplication::exit(EXIT_FAILURE);
    }
}

Workers::Workers(int threads, Manner manner)
    : m_manner(manner)
{
    m_pool.setMaxThreadCount(threads);
    if (manner == Manner::Lasting)
        m_pool.setExpiryTimeout(-1);
}

void Workers::adoptManner() const
{
    constexpr int kYieldingNiceness = 15;
    if (m_manner == Manner::Yielding)
        ::setpriority(PRIO_PROCESS, 0, kYieldingNiceness); // On Linux, this is for the calling thread.
}

void Workers::stop()
{
    m_stop.request_stop();
    m_pool.waitForDone();
    QCoreApplication::sendPostedEvents(&m_context);
}

} // namespace countersign
