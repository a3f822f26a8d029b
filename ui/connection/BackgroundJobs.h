#pragma once

#include <QPointer>
#include <QThreadPool>

#include <stop_token>

namespace countersign::ui {

/// Slow work, kept off the window's thread. A result is dropped if its job was stopped or its owner is gone.
class BackgroundJobs {
public:
    BackgroundJobs();
    ~BackgroundJobs();
    Q_DISABLE_COPY_MOVE(BackgroundJobs)

    /// `work` takes a stop token and must not touch a widget. `done` gets its result on the window's thread.
    template <class Work, class Done>
    std::stop_source run(QObject* owner, Work work, Done done)
    {
        std::stop_source job;
        m_pool.start([this, job, owner = QPointer(owner), work = std::move(work), done = std::move(done)] {
            const std::stop_callback forward(m_closing.get_token(),
                                             [source = job]() mutable { source.request_stop(); });
            QMetaObject::invokeMethod(
                &m_context,
                [=, result = work(job.get_token())] {
                    if (owner && !job.stop_requested())
                        done(result);
                },
                Qt::QueuedConnection);
        });
        return job;
    }

private:
    QObject m_context;
    std::stop_source m_closing;
    QThreadPool m_pool;
};

} // namespace countersign::ui
