#include "executor/Workers.h"

#include <QCoreApplication>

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

Workers::Workers(int threads)
{
    m_pool.setMaxThreadCount(threads);
}

void Workers::stop()
{
    m_stop.request_stop();
    m_pool.waitForDone();
    QCoreApplication::sendPostedEvents(&m_context);
}

} // namespace countersign
