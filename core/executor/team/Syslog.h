#pragma once

#include "executor/CachedStore.h"

#include <QDeadlineTimer>
#include <QTimer>

namespace countersign {

/// Forwards the audit log, in order and at least once. It waits for a syslog that is slow or away, and holds
/// up nothing meanwhile.
class Syslog {
public:
    Syslog(CachedStore& store, QString socket);
    ~Syslog();
    Q_DISABLE_COPY_MOVE(Syslog)

    bool isFailing() const { return m_isFailing; }

private:
    void forwardSome();
    void savePlace();

    const CachedStore& m_store;
    QString m_socket;
    qint64 m_next;
    qint64 m_saved;
    bool m_isFailing = false;
    QDeadlineTimer m_patience{QDeadlineTimer::Forever}; ///< With one that is there, and takes nothing.
    QTimer m_timer;
    QTimer m_saving;
};

} // namespace countersign
