#include "preview/QueryBar.h"

#include "base/Text.h"
#include "base/Units.h"
#include "theme/Wording.h"
#include "widgets/CommandAction.h"
#include "wording/Summaries.h"

#include <QBoxLayout>
#include <QGridLayout>
#include <QPainter>
#include <QToolButton>

#include <ranges>

namespace countersign::ui {

namespace {

constexpr qsizetype kMostStatusesShown = 6;
constexpr qsizetype kMaxStatusChars = 16;
constexpr int kCountsInRow = 4;

/// A count that can be pressed, washed with its tone.
class CountButton : public QToolButton {
public:
    CountButton(const QString& words, Tone tone)
        : m_words(words)
        , m_tone(tone)
    {
        named(this, "count", words);
        setText(QString(words).replace('&', "&&"));
        setCheckable(true);
        setFocusPolicy(Qt::NoFocus);
    }

    QSize sizeHint() const override { return fontMetrics().size(0, m_words) + QSize(18, 8); }
    QSize minimumSizeHint() const override { return {24, sizeHint().height()}; }

protected:
    void paintEvent(QPaintEvent*) override
    {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(isChecked() ? QPen(palette().text(), 1.5) : Qt::NoPen);
        painter.setBrush(washOf(m_tone == Tone::Plain ? Tone::Muted : m_tone));
        painter.drawRoundedRect(QRectF(rect()).adjusted(1, 1, -1, -1), height() / 2.0 - 1,
                                height() / 2.0 - 1);
        painter.setPen(colourOf(m_tone));
        painter.drawText(rect(), Qt::AlignCenter,
                         fontMetrics().elidedText(m_words, Qt::ElideRight, width() - 8));
    }

private:
    QString m_words;
    Tone m_tone;
};

QLineEdit* queryField(const QString& name, const QString& spokenName, const QString& hint, Icon icon)
{
    auto* field = named(new QLineEdit, name, spokenName);
    field->setPlaceholderText(hint);
    field->setClearButtonEnabled(true);
    field->addAction(iconOf(icon), QLineEdit::LeadingPosition);
    return field;
}

} // namespace

QueryBar::QueryBar(RowModel* model, RowGrid* grid)
    : m_model(model)
    , m_grid(grid)
    , m_filter(queryField("filter", Tr::tr("Filter the rows"), Tr::tr("Filter: words, or column>10"),
                          Icon::Filter))
    , m_find(queryField("find", Tr::tr("Find in the file"), Tr::tr("Find"), Icon::Search))
    , m_state(named(new Paragraph, "shownRows", Tr::tr("Which rows are shown")))
{
    m_counts->setObjectName("counts");
    (new QVBoxLayout(m_counts))->setContentsMargins({});
    m_counts->layout()->setSpacing(2);
    auto* fields = new QHBoxLayout;
    fields->setSpacing(6);
    fields->addWidget(m_filter, 2);
    fields->addWidget(m_find, 1);
    auto* layout = new QGridLayout(this);
    layout->setContentsMargins(6, 6, 6, 2);
    layout->setVerticalSpacing(4);
    layout->setHorizontalSpacing(10);
    layout->addWidget(m_counts, 0, 0);
    layout->addLayout(fields, 1, 0);
    layout->addWidget(m_state, 2, 0, 1, 2);
    layout->addWidget(m_chart, 0, 1, 2, 1, Qt::AlignBottom);
    layout->setColumnStretch(0, 1);

    m_typing.setSingleShot(true);
    connect(&m_typing, &QTimer::timeout, this, &QueryBar::filter);
    connect(m_filter, &QLineEdit::textChanged, this, [this] { m_typing.start(200ms); });
    connect(m_filter, &QLineEdit::returnPressed, grid, qOverload<>(&QWidget::setFocus));
    connect(m_find, &QLineEdit::returnPressed, this, [this] { find(1); });
    connect(model, &RowModel::queryMoved, this, &QueryBar::refresh);
    connect(grid, &RowGrid::told, this,
            [this](const QString& words) { m_state->display(marked(Tone::Warning, words), Tone::Warning); });
    addShortcuts();
}

void QueryBar::addShortcuts()
{
    addShortcut(this, Tr::tr("Filter the rows"), Qt::CTRL | Qt::Key_L, [this] { focusAndSelect(m_filter); });
    addShortcut(this, Tr::tr("Show the next group of rows"), Qt::CTRL | Qt::Key_G,
                [this] { choose(m_chosen + 1 < std::ssize(m_groups) ? m_chosen + 1 : -1); });
    addShortcut(this, Tr::tr("Sort by this column"), Qt::CTRL | Qt::Key_S,
                [this] { m_grid->sortByNext(std::max(m_grid->currentIndex().column(), 0)); });
    addShortcut(this, Tr::tr("Find in the file"), Qt::CTRL | Qt::SHIFT | Qt::Key_F,
                [this] { focusAndSelect(m_find); });
    addShortcut(this, Tr::tr("Find the next"), Qt::Key_F3, [this] { find(1); });
    addShortcut(this, Tr::tr("Find the previous"), Qt::SHIFT | Qt::Key_F3, [this] { find(-1); });
    addShortcut(m_grid, Tr::tr("Copy the cells as text"), QKeySequence::Copy, [this] {
        m_grid->copySelection();
    })->setShortcutContext(Qt::WidgetShortcut);
}

void QueryBar::clear()
{
    m_filter->clear();
    m_typing.stop();
    m_chosen = -1;
}

std::vector<QueryBar::Group> QueryBar::groupsOf(const TableSummary& summary)
{
    std::vector<Group> groups;
    groups.reserve(summary.marked.size() + kMostStatusesShown);
    for (const auto& [mark, count] : summary.marked)
        groups.push_back({symbolOfMark(mark) + QString("%L1 %2").arg(count).arg(describeMark(mark)),
                          toneOfMark(mark), mark});
    for (const StatusCount& each : summary.statuses | std::views::take(kMostStatusesShown)) {
        const QString name
            = each.status.isEmpty() ? Tr::tr("blank") : visible(each.status.left(kMaxStatusChars));
        if (each.status != "unresolved")
            groups.push_back({.words = QString("%L1 %2").arg(each.count).arg(name), .status = each.status});
    }
    return groups;
}

void QueryBar::refresh()
{
    const TableSummary& summary = m_model->summary();
    showGroups(groupsOf(summary));
    m_chart->display(summary.spread);
    QStringList parts;
    if (m_model->query().leavesOutRows())
        parts << Tr::tr("Showing %L1 of %2.").arg(m_model->rowCount()).arg(counted(summary.rowCount, "row"));
    for (const Condition& each : m_model->query().conditions) {
        if (each.column >= 0 && summary.columns.contains(each.text, Qt::CaseInsensitive))
            parts << Tr::tr("A filter cannot compare two columns, so “%1” is taken as a word.")
                         .arg(visible(each.text));
    }
    if (!summary.tolerance.isEmpty())
        parts << Tr::tr("A match may differ by up to %1.").arg(summary.tolerance);
    if (m_model->showsChanges())
        parts << describeChanges(summary);
    // A small table is answered at once, and a line that came and went would shake the grid.
    constexpr qint64 kAnsweredAtOnce = 20'000;
    if (!m_model->isAnswering() || m_model->rowsInFile() > kAnsweredAtOnce)
        m_state->display(m_model->isAnswering() ? Tr::tr("Going through the whole file…")
                                                : parts.join(' ').trimmed(),
                         Tone::Muted);
}

void QueryBar::showGroups(const std::vector<Group>& groups)
{
    if (std::exchange(m_groups, groups) != groups) {
        qDeleteAll(m_counts->findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
        QHBoxLayout* row = nullptr;
        for (qsizetype at = 0; at < std::ssize(groups); ++at) {
            if (at % kCountsInRow == 0) {
                auto* line = new QWidget;
                row = new QHBoxLayout(line);
                row->setContentsMargins({});
                row->setSpacing(3);
                row->addStretch(1);
                m_counts->layout()->addWidget(line);
            }
            auto* button = new CountButton(groups[at].words, groups[at].tone);
            connect(button, &QToolButton::clicked, this, [this, at] { choose(at == m_chosen ? -1 : at); });
            row->insertWidget(row->count() - 1, button);
        }
    }
    for (qsizetype at = 0; QToolButton * button : m_counts->findChildren<QToolButton*>())
        button->setChecked(at++ == m_chosen);
    m_counts->setVisible(!groups.empty());
}

void QueryBar::choose(qsizetype group)
{
    m_chosen = group;
    filter();
}

void QueryBar::filter()
{
    TableQuery query = m_model->query();
    query.conditions = Condition::parseAll(m_filter->text(), m_model->summary().columns);
    const Group group = m_chosen >= 0 && m_chosen < std::ssize(m_groups) ? m_groups[m_chosen] : Group();
    query.mark = group.mark;
    if (group.status)
        query.conditions.push_back({m_model->summary().statusColumn, Condition::Test::Is, *group.status});
    if (query != m_model->query() || m_model->hasFailures())
        m_model->setQuery(query);
}

void QueryBar::find(int step)
{
    if (m_find->text().isEmpty()) {
        m_find->setFocus();
        return;
    }
    const int from = m_grid->currentIndex().isValid() ? m_grid->currentIndex().row() + step : 0;
    m_model->find(m_find->text(), from, step < 0, [this](const QModelIndex& found) {
        refresh();
        if (!found.isValid()) {
            emit m_grid->told(Tr::tr("None of the rows on show has that."));
            return;
        }
        m_grid->setCurrentIndex(found);
        m_grid->scrollTo(found, QAbstractItemView::PositionAtCenter);
    });
}

} // namespace countersign::ui
