#include "audit/AuditFilters.h"

#include "base/Text.h"
#include "base/Tr.h"
#include "connection/Link.h"
#include "operations/Audit.h"
#include "widgets/CommandAction.h"
#include "widgets/Label.h"
#include "widgets/Layouts.h"
#include "widgets/Paragraph.h"
#include "widgets/SearchField.h"

#include <QComboBox>
#include <QDateEdit>
#include <QHBoxLayout>

namespace countersign::ui {
namespace {

enum Period : std::uint8_t { AnyTime, Today, Yesterday, SevenDays, ThirtyDays, ChosenDays };

QDateEdit* dayField(const QString& objectName, const QString& spokenName, QDate day)
{
    auto* field = named(new QDateEdit(day), objectName, spokenName);
    field->setDisplayFormat("yyyy-MM-dd");
    field->setCalendarPopup(true);
    field->findChild<QLineEdit*>()->setAccessibleName(spokenName);
    field->setKeyboardTracking(false);
    return field;
}

} // namespace

AuditFilters::AuditFilters(Link& link)
    : m_link(link)
    , m_search(new SearchField("auditSearch", Tr::tr("Search by a word, a code or an id")))
    , m_kind(named(new QComboBox, "auditKind", Tr::tr("Kind of entry")))
    , m_person(named(new QComboBox, "auditPerson", Tr::tr("Person or agent")))
    , m_when(named(new QComboBox, "auditWhen", Tr::tr("Date")))
    , m_first(dayField("auditFrom", Tr::tr("First day"), QDate::currentDate().addDays(-6)))
    , m_last(dayField("auditTo", Tr::tr("Last day"), QDate::currentDate()))
    , m_days(rowOf({m_first, new Label(Tr::tr("to"), TextStyle::Body, Tone::Muted), m_last}))
{
    m_kind->addItem(Tr::tr("Every kind"));
    for (const auto& [words, kind] : {std::pair<QString, QString>(Tr::tr("Tasks"), "task"),
                                      {Tr::tr("Files and decisions"), "artifact"},
                                      {Tr::tr("Deliveries"), "delivery"},
                                      {Tr::tr("Refusals"), "request"},
                                      {Tr::tr("Policies"), "policy"},
                                      {Tr::tr("People"), "person"},
                                      {Tr::tr("Pauses"), "work"}})
        m_kind->addItem(words, kind);
    m_person->addItem(Tr::tr("Anyone"));
    m_person->setFixedWidth(dp(230));
    m_when->addItems({Tr::tr("Any time"), Tr::tr("Today"), Tr::tr("Yesterday"), Tr::tr("Last 7 days"),
                      Tr::tr("Last 30 days"), Tr::tr("These days:")});

    auto* line = new QHBoxLayout(this);
    padded(this, {20, 0, 20, 10});
    line->addWidget(m_search, 1);
    for (QWidget* control : QList<QWidget*>{m_kind, m_person, m_when, m_days})
        line->addWidget(control);

    addShortcut(this, Tr::tr("Search the log"), QKeySequence::Find, [this] { focusAndSelect(m_search); });
    connect(m_search, &SearchField::settled, this, &AuditFilters::changed);
    for (const QComboBox* box : {m_kind, m_person, m_when})
        connect(box, &QComboBox::currentIndexChanged, this, &AuditFilters::changed);
    for (const QDateEdit* day : {m_first, m_last})
        connect(day, &QDateEdit::dateChanged, this, &AuditFilters::changed);
    connect(m_when, &QComboBox::currentIndexChanged, this, &AuditFilters::showDays);
    connect(&link, &Link::rulesChanged, this, [this] {
        if (isVisible())
            listAccounts();
    });
    showDays();
}

AuditQuery AuditFilters::query() const
{
    AuditQuery query = auditQuery(m_search->text(), m_kind->currentData().toString());
    query.person = m_person->currentData().toString();
    const QDate today = QDate::currentDate();
    const QMap<int, std::pair<QDate, QDate>> days{{Today, {today, {}}},
                                                  {Yesterday, {today.addDays(-1), today.addDays(-1)}},
                                                  {SevenDays, {today.addDays(-6), {}}},
                                                  {ThirtyDays, {today.addDays(-29), {}}},
                                                  {ChosenDays, {m_first->date(), m_last->date()}}};
    const auto [first, last] = days.value(m_when->currentIndex());
    keepToDays(query, first, last);
    return query;
}

void AuditFilters::clear()
{
    {
        const QSignalBlocker quiet(this);
        m_search->clear();
        for (QComboBox* box : {m_kind, m_person, m_when})
            box->setCurrentIndex(0);
    }
    emit changed();
}

void AuditFilters::keepTo(const QString& account)
{
    if (m_person->findData(account) < 0) // They have been removed.
        m_person->addItem(visible(account), account);
    m_person->setCurrentIndex(m_person->findData(account));
}

void AuditFilters::showEvent(QShowEvent*)
{
    listAccounts();
}

void AuditFilters::listAccounts()
{
    m_link.run(
        this, [](Client& client) { return client.list(ListPrincipals()); },
        [this](const Result<std::vector<PrincipalView>>& all) {
            QHash<QString, int> rows;
            for (int row = 0; row < m_person->count(); ++row)
                rows.insert(m_person->itemData(row).toString(), row);
            for (const PrincipalView& account : all.value_or(std::vector<PrincipalView>())) {
                if (const QString name = visible(m_link.fullName(account.name)); rows.contains(account.name))
                    m_person->setItemText(rows.value(account.name), name);
                else
                    m_person->addItem(name, QVariant(account.name));
            }
        });
}

void AuditFilters::showDays()
{
    m_days->setVisible(m_when->currentIndex() == ChosenDays);
}

} // namespace countersign::ui
