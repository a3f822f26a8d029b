#include "home/RowList.h"

#include "base/Text.h"
#include "widgets/Card.h"
#include "widgets/Label.h"
#include "widgets/Layouts.h"
#include "widgets/Paragraph.h"

#include <QPushButton>
#include <QVBoxLayout>

namespace countersign::ui {

RowList::RowList(const QString& name)
{
    setObjectName(name);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(dp(10));
}

void RowList::display(const std::vector<Entry>& entries)
{
    const auto looks = [](const Entry& entry) {
        return std::tie(entry.id, entry.words, entry.chip, entry.tone, entry.button, entry.look);
    };
    if (std::ranges::equal(entries, m_entries, {}, looks, looks))
        return;
    QList<QWidget*> rows;
    rows.reserve(std::ssize(entries));
    for (const Entry& entry : entries) {
        const auto same = std::ranges::find(m_entries, looks(entry), looks) - m_entries.begin();
        QWidget* kept = same < m_rows.size() ? std::exchange(m_rows[same], nullptr) : nullptr;
        rows.append(kept ? kept : makeRow(entry));
        layout()->removeWidget(rows.last());
        layout()->addWidget(rows.last());
        rows.last()->raise(); // The children's order is that in which Tab visits them.
        rows.last()->show();
    }
    qDeleteAll(std::exchange(m_rows, rows));
    m_entries = entries;
}

QWidget* RowList::makeRow(const Entry& entry)
{
    QList<QWidget*> end;
    if (!entry.chip.isEmpty())
        end.append(new Chip(entry.chip, entry.tone));
    if (!entry.button.isEmpty()) {
        auto* button = named(new QPushButton(entry.button), objectName() + "Action",
                             entry.button + ": " + visible(entry.words.title));
        button->setAccessibleDescription(visible(entry.words.detail));
        // Queued, since what it does may well remove the row.
        connect(button, &QPushButton::clicked, this, entry.act, Qt::QueuedConnection);
        end.append(styled(button, entry.look));
    }
    QWidget* ends = rowOf(end);
    ends->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    return cardRow(entry.words.title, entry.words.detail, ends);
}

} // namespace countersign::ui
