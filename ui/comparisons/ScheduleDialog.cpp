#include "comparisons/ScheduleDialog.h"

#include "base/Units.h"
#include "operations/Comparisons.h"

#include <QComboBox>
#include <QDateTime>
#include <QDateTimeEdit>
#include <QLineEdit>

namespace countersign::ui {

namespace {

/// It comes in words, as "7 days", of which "7d" is the short form.
Result<Duration> intervalOf(const SavedComparison& saved)
{
    return parseDuration(saved.every.section(' ', 0, 0).remove(',') + saved.every.section(' ', 1).left(1));
}

QString describeInterval(Duration every)
{
    static const QMap<Duration, const char*> usual{
        {0h, QT_TRANSLATE_NOOP("Countersign", "Only when I run it")},
        {1h, QT_TRANSLATE_NOOP("Countersign", "Every hour")},
        {24h, QT_TRANSLATE_NOOP("Countersign", "Every day")},
        {168h, QT_TRANSLATE_NOOP("Countersign", "Every week")}};
    return usual.contains(every) ? Tr::tr(usual[every]) : Tr::tr("Every %1").arg(describeDuration(every));
}

} // namespace

QString describeSchedule(const SavedComparison& saved)
{
    return intervalOf(saved).map(describeInterval).value_or(QString());
}

ScheduleDialog::ScheduleDialog(Link& link, QWidget* parent, const SavedComparison& saved)
    : WorkDialog(link, parent, Tr::tr("Schedule “%1”").arg(saved.name), Tr::tr("Save"))
    , m_name(saved.name)
    , m_every(named(new QComboBox, "every", {}))
    , m_first(named(new QDateTimeEdit(QDateTime::currentDateTime()), "first", {}))
{
    for (const Duration every :
         {intervalOf(saved).value_or(24h), Duration(1h), Duration(24h), Duration(168h), Duration()}) {
        if (m_every->findText(describeInterval(every)) < 0)
            m_every->addItem(describeInterval(every), qint64{every.count()});
    }
    if (const auto next = parseTime(saved.next))
        m_first->setDateTime(QDateTime::fromMSecsSinceEpoch(next->time_since_epoch().count()));
    m_first->setDisplayFormat("yyyy-MM-dd HH:mm");
    m_first->findChild<QLineEdit*>()->setAccessibleName(Tr::tr("Next run"));
    addRow(new Paragraph(
        Tr::tr("Each run is a new request of yours, under the policy as it then stands, and its "
               "report waits in Review. Countersign must be running at the time."),
        Tone::Muted));
    addRow(Tr::tr("Runs"), m_every);
    addRow(Tr::tr("Next run"), m_first);
    connect(m_every, &QComboBox::currentIndexChanged, this,
            [this] { m_first->setEnabled(m_every->currentData().toLongLong() > 0); });
}

Result<WorkDialog::Work> ScheduleDialog::work() const
{
    const Duration every(m_every->currentData().toLongLong());
    return [name = m_name, every,
            first = Duration(QDateTime::currentDateTime().msecsTo(m_first->dateTime()))](Client& client) {
        return doneIf(client.ask(ScheduleComparison{name, every, first}),
                      every == 0ms
                          ? Tr::tr("“%1” no longer runs by itself.").arg(name)
                          : Tr::tr("“%1” now runs %2.").arg(name, describeInterval(every).toLower()));
    };
}

} // namespace countersign::ui
