#include "audit/LogAlarm.h"

#include "base/Time.h"
#include "base/Tr.h"
#include "connection/Throttle.h"
#include "operations/Audit.h"
#include "operations/Witness.h"
#include "widgets/RequestDialog.h"

#include <QPushButton>

namespace countersign::ui {

LogAlarm::LogAlarm(Link& link)
    : Banner(Tr::tr("Accept this log…"), Qt::CTRL | Qt::ALT | Qt::Key_A)
    , m_link(link)
{
    setObjectName("logAlarm");
    button()->setObjectName("acceptLog");
    m_soon.setSingleShot(true);
    connect(&m_soon, &QTimer::timeout, this, &LogAlarm::check);
    connect(&link, &Link::connected, this, [this] {
        m_owesFullCheck = true;
        m_soon.start(0ms);
    });
    connect(&link, &Link::changed, this, [this] {
        if (!m_soon.isActive())
            m_soon.start(withJitter(3s));
    });
    connect(this, &Banner::clicked, this, &LogAlarm::offerToAccept);
}

void LogAlarm::check()
{
    if (std::exchange(m_isChecking, true)) {
        m_soon.start(1s);
        return;
    }
    m_link.run(
        this,
        [witness = Witness(m_link.home()),
         isFull = std::exchange(m_owesFullCheck, false)](Client& client) -> Result<> {
            // A proof shows a tree that was signed again. Only reading every entry shows one that was merely
            // edited.
            constexpr qint64 kMostEntriesReadUnasked = 100'000;
            if (TRY(witness.check(client)) <= kMostEntriesReadUnasked && isFull)
                TRY(verifyAudit(client));
            return {};
        },
        [this](const Result<>& checked) {
            m_isChecking = false;
            if (!checked && checked.error().code == ErrorCode::AuditBroken && isHidden())
                display(checked.error().message + ' '
                            + Tr::tr("Unless the operator has restored a backup, tell your security staff."),
                        Tone::Bad);
            if (checked || !isHidden())
                emit judged(isHidden());
        });
}

void LogAlarm::offerToAccept()
{
    auto* dialog
        = new RequestDialog(m_link, this, Tr::tr("Accept the log"), Tr::tr("Accept"),
                            Tr::tr("This console will trust the log as it now stands. Do so only if you "
                                   "know why it changed. The checkpoint that shows the change is kept."));
    connect(dialog, &WorkDialog::succeeded, this, &QWidget::hide);
    dialog->ask([witness = Witness(m_link.home())] {
        return [witness](Client& client) -> Result<Done> {
            TRY(verifyAudit(client));
            return doneIf(witness.accept(client));
        };
    });
}

} // namespace countersign::ui
