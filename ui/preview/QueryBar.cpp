#include "preview/QueryBar.h"

#include "base/Text.h"
#include "base/Tr.h"
#include "base/Units.h"
#include "theme/ButtonLook.h"
#include "theme/Wording.h"
#include "widgets/CommandAction.h"
#include "widgets/Layouts.h"
#include "widgets/Paragraph.h"
#include "widgets/SearchField.h"
#include "wording/PlainWords.h"
#include "wording/Summaries.h"

#include <QBoxLayout>
#include <QKeyEvent>
#include <QPushButton>

#include <ranges>

namespace countersign::ui {

namespace {

constexpr qsizetype kMostStatusesShown = 6;
constexpr qsizetype kMaxStatusChars = 16;

} // namespace

QueryBar::QueryBar(RowGrid* grid)
    : m_model(grid->rows())
    , m_grid(grid)
    , m_counts(rowOf({}, 6))
    , m_opener(named(new QPushButton(iconOf(Icon::Search), Tr::tr("Filter rows")), "openFilter",
                     Tr::tr("Filter rows")))
    , m_filter(new SearchField("filter", Tr::tr("Words, or price>10")))
    , m_filterControl(rowOf({styled(m_opener, ButtonLook::Quiet), m_filter}, 0))
    , m_find(new SearchField("find", Tr::tr("Find in the file")))
    , m_state(named(new Paragraph, "shownRows", Tr::tr("Which rows are shown")))
{
    m_counts->setObjectName("counts");
    m_filterControl->setParent(this);
    m_filter->setAccessibleName(Tr::tr("Filter rows"));
    m_opener->setFocusPolicy(Qt::NoFocus);
    for (SearchField* field : {m_filter, m_find}) {
        field->setFixedWidth(dp(200));
        field->installEventFilter(this);
    }
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(dp(20), dp(6), dp(20), dp(6));
    layout->setSpacing(0);
    layout->addWidget(rowOf({m_counts, nullptr, m_chart, m_find}, 12));
    layout->addWidget(m_state);

    connect(m_filter, &SearchField::settled, this, &QueryBar::filter);
    connect(m_filter, &QLineEdit::returnPressed, grid, qOverload<>(&QWidget::setFocus));
    connect(m_find, &QLineEdit::returnPressed, this, [this] { find(1); });
    connect(m_model, &RowModel::queryMoved, this, &QueryBar::refresh);
    connect(grid, &RowGrid::told, this,
            [this](const QString& words) { tell(marked(Tone::Warning, words), Tone::Warning); });
    addShortcuts();
    showFields();
}

/// They belong to the grid, since this bar comes and goes.
void QueryBar::addShortcuts()
{
    const auto open = [this](SearchField* field) {
        showFields(field);
        focusAndSelect(field);
    };
    QAction* filterRows
        = addShortcut(m_grid, Tr::tr("Filter rows"), Qt::CTRL | Qt::Key_L, [=, this] { open(m_filter); });
    connect(m_opener, &QPushButton::clicked, filterRows, &QAction::trigger);
    addShortcut(m_grid, Tr::tr("Show the next group of rows"), Qt::CTRL | Qt::Key_G,
                [this] { choose(m_chosen + 1 < std::ssize(m_groups) ? m_chosen + 1 : -1); });
    QAction* sort = addShortcut(m_grid, Tr::tr("Sort by this column"), Qt::CTRL | Qt::Key_S,
                                [this] { m_grid->sortByNext(std::max(m_grid->currentIndex().column(), 0)); });
    QAction* findWords = addShortcut(m_grid, Tr::tr("Find in the file"), Qt::CTRL | Qt::SHIFT | Qt::Key_F,
                                     [=, this] { open(m_find); });
    for (const int step : {1, -1})
        addShortcut(m_grid, step > 0 ? Tr::tr("Find the next") : Tr::tr("Find the previous"),
                    step > 0 ? QKeySequence(Qt::Key_F3) : QKeySequence(Qt::SHIFT | Qt::Key_F3),
                    [=, this] { m_find->text().isEmpty() ? open(m_find) : find(step); });
    QAction* copy
        = addShortcut(m_grid, Tr::tr("Copy"), QKeySequence::Copy, [this] { m_grid->copySelection(); });
    copy->setShortcutContext(Qt::WidgetShortcut);
    m_grid->offer({copy, sort, filterRows, findWords});
}

bool QueryBar::eventFilter(QObject* watched, QEvent* event)
{
    if (event->type() == QEvent::FocusOut)
        QMetaObject::invokeMethod(this, [this] { showFields(); }, Qt::QueuedConnection);
    if (event->type() == QEvent::KeyPress && static_cast<QKeyEvent*>(event)->key() == Qt::Key_Escape)
        m_grid->setFocus();
    return QWidget::eventFilter(watched, event);
}

/// A field is on show only while it is in use.
void QueryBar::showFields(const SearchField* wanted)
{
    for (SearchField* field : {m_filter, m_find})
        field->setVisible(field == wanted || field->hasFocus() || !field->text().isEmpty());
    m_opener->setVisible(m_filter->isHidden());
    setHidden(m_groups.empty() && m_find->isHidden() && m_state->toPlainText().isEmpty());
}

void QueryBar::clear()
{
    for (SearchField* field : {m_filter, m_find}) {
        const QSignalBlocker quiet(field);
        field->clear();
    }
    m_chosen = -1;
    showFields();
}

std::vector<QueryBar::Group> QueryBar::groupsOf(const TableSummary& summary)
{
    std::vector<Group> groups;
    groups.reserve(summary.marked.size() + kMostStatusesShown);
    for (const auto& [mark, count] : summary.marked)
        groups.push_back(
            {symbolOfMark(mark) + QString("%1 %L2").arg(capitalised(describeMark(mark))).arg(count), mark});
    for (const StatusCount& each : summary.statuses | std::views::take(kMostStatusesShown)) {
        const QString name = each.status.isEmpty() ? Tr::tr("Blank")
                                                   : visible(plainStatus(each.status.left(kMaxStatusChars)));
        if (each.status != "unresolved")
            groups.push_back({.words = name + QString(" %L1").arg(each.count), .status = each.status});
    }
    return groups;
}

void QueryBar::refresh()
{
    const TableSummary& summary = m_model->summary();
    // The rows to decide are few and in order already.
    const bool hasEveryRow = m_model->query().scope == RowScope::All;
    showGroups(hasEveryRow ? groupsOf(summary) : std::vector<Group>());
    m_chart->display(hasEveryRow ? summary.spread : std::vector<qint64>());
    QStringList parts;
    if (m_model->query().leavesOutRows())
        parts << Tr::tr("Showing %L1 of %2.")
                     .arg(m_model->rowCount())
                     .arg(counted(summary.stakes ? summary.stakes->toDecide : summary.rowCount, "row"));
    for (const Condition& each : m_model->query().conditions) {
        if (each.column >= 0 && summary.columns.contains(each.text, Qt::CaseInsensitive))
            parts << Tr::tr("A filter cannot compare two columns, so “%1” is taken as a word.")
                         .arg(visible(each.text));
    }
    if (hasEveryRow && !summary.tolerance.isEmpty())
        parts << Tr::tr("A match may differ by up to %1.").arg(summary.tolerance);
    if (m_model->showsChanges())
        parts << describeChanges(summary);
    // A small table is answered at once, and a line that came and went would shake the grid.
    constexpr qint64 kAnsweredAtOnce = 20'000;
    if (!m_model->isAnswering() || m_model->rowsInFile() > kAnsweredAtOnce)
        tell(m_model->isAnswering() ? Tr::tr("Going through the whole file…") : parts.join(' ').trimmed(),
             Tone::Muted);
}

void QueryBar::tell(const QString& words, Tone tone)
{
    m_state->display(words, tone);
    showFields();
}

void QueryBar::showGroups(const std::vector<Group>& groups)
{
    if (std::exchange(m_groups, groups) != groups) {
        qDeleteAll(m_counts->findChildren<QPushButton*>());
        for (qsizetype at = 0; at < std::ssize(groups); ++at) {
            auto* pill = named(new QPushButton(QString(groups[at].words).replace('&', "&&")), "count",
                               groups[at].words);
            styled(pill, ButtonLook::Pill)->setCheckable(true);
            pill->setFocusPolicy(Qt::NoFocus);
            pill->setMinimumWidth(dp(24));
            connect(pill, &QPushButton::clicked, this, [this, at] { choose(at == m_chosen ? -1 : at); });
            m_counts->layout()->addWidget(pill);
        }
    }
    for (qsizetype at = 0; QPushButton * pill : m_counts->findChildren<QPushButton*>())
        pill->setChecked(at++ == m_chosen);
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
    showFields();
}

void QueryBar::find(int step)
{
    if (m_find->text().isEmpty())
        return;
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
