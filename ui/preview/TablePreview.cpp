#include "preview/TablePreview.h"

#include "base/Text.h"
#include "base/Units.h"
#include "preview/RowDelegate.h"
#include "widgets/TextView.h"

#include <QHeaderView>
#include <QTableView>
#include <QVBoxLayout>

namespace countersign::ui {
namespace {

QString caveatFor(const Table& table)
{
    if (table.isHidden)
        return Tr::tr("This sheet is hidden in the file. It is revealed here.");
    if (table.rowCount > RowModel::kMaxRows)
        return Tr::tr("Only the first %1 are shown. All were checked, and all would be sent.")
            .arg(counted(RowModel::kMaxRows, "row"));
    if (std::ranges::any_of(table.columns,
                            [](const QString& name) { return name.size() > RowModel::kMaxCellChars; }))
        return Tr::tr("Some headings are too long to show in full. Hex, under More, has every byte.");
    if (!table.aboveHeader.empty())
        return Tr::tr("The file begins with %1 above its header, not held to the columns.")
            .arg(counted(std::ssize(table.aboveHeader), "title row"));
    return table.rowCount == 0 ? Tr::tr("There are no rows here.") : "";
}

} // namespace

TablePreview::TablePreview(Link& link, const QString& name)
    : m_model(new RowModel(link, this))
    , m_grid(named(new RowGrid(m_model, link.preferences()), name, Tr::tr("The file's content")))
    , m_bar(new QueryBar(m_grid))
    , m_aboveHeader(new TextView("aboveHeader", Tr::tr("Rows above the header")))
    , m_cell(new TextView("cell", Tr::tr("The whole of the current value")))
{
    setFocusProxy(m_grid);
    m_caveat->setObjectName("caveat");
    connect(m_sheets, &QTabBar::currentChanged, this, &TablePreview::showTable);
    m_aboveHeader->setFixedHeight(3 * fontMetrics().height() + 12);
    m_cell->setFont(fontOf(TextStyle::Small));
    m_cell->document()->setDocumentMargin(dp(8));
    m_cell->viewport()->setBackgroundRole(QPalette::AlternateBase);
    m_cell->setProperty("isVerbatim", true);
    m_cell->hide();

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    for (QWidget* part :
         std::initializer_list<QWidget*>{m_caveat, m_aboveHeader, m_bar, m_grid, m_sheets, m_cell})
        layout->addWidget(part, part == m_grid ? 1 : 0);

    connect(m_grid->selectionModel(), &QItemSelectionModel::currentChanged, this,
            &TablePreview::showCurrentCell);
    connect(&link, &Link::connected, m_model, &RowModel::retry);
    connect(m_model, &RowModel::pageFailed, this, [this](const QString& why) {
        m_caveat->display(Tr::tr("Some rows cannot be shown. %1").arg(why), Tone::Bad);
    });
    connect(m_model, &RowModel::queryFailed, this, [this](const QString& why) {
        m_caveat->display(Tr::tr("The whole file could not be sorted, filtered or compared. %1").arg(why),
                          Tone::Bad);
    });
    connect(m_model, &RowModel::pageLoaded, this, &TablePreview::takePage);
    connect(m_model, &RowModel::modelAboutToBeReset, this, [this] {
        m_lastColumn = m_grid->currentIndex().isValid() ? m_grid->currentIndex().column() : m_lastColumn;
    });
    connect(m_model, &RowModel::queryMoved, this, &TablePreview::arrive);
}

void TablePreview::takePage()
{
    m_awaitsRows = false;
    if (!m_model->hasFailures())
        m_caveat->display(m_standingCaveat, Tone::Warning);
    if (const int column = std::exchange(m_lastColumn, -1);
        !m_grid->currentIndex().isValid()
        && (column >= 0 || m_grid->hasFocus() || m_subject.compares || m_subject.outline.proof))
        m_grid->setCurrentIndex(m_model->index(0, std::max(column, 0)));
    showCurrentCell();
}

std::optional<RowPlace> TablePreview::currentRow() const
{
    return isHidden() ? std::nullopt : m_model->placeOf(m_grid->currentIndex().row());
}

void TablePreview::display(const Subject& subject)
{
    m_subject = subject;
    m_seenSheets.clear();
    m_sheets->display(subject.outline.tables);
    showTable();
}

void TablePreview::showTable()
{
    const int sheet = std::max(m_sheets->currentIndex(), 0);
    const Table& table = m_subject.outline.tables.at(sheet);
    m_seenSheets.insert(sheet);
    const QStringList titles = table.titles();
    m_aboveHeader->display(titles.join('\n'), {});
    m_aboveHeader->setVisible(!titles.isEmpty());
    m_standingCaveat = m_subject.against.isEmpty() ? caveatFor(table) : QString();
    m_caveat->display(m_standingCaveat, Tone::Warning);
    m_grid->horizontalHeader()->setVisible(!table.isText);
    m_grid->horizontalHeader()->setStretchLastSection(table.isText);
    m_destination.reset();
    m_bar->clear();
    m_awaitsRows = table.rowCount > 0;
    m_model->display(m_subject, sheet);
    m_lastColumn = -1;
    m_grid->scrollToTop();
    showCurrentCell();
}

QString TablePreview::caveat() const
{
    QStringList caveats{m_caveat->isHidden() ? QString() : m_caveat->text()};
    const auto warn = [&](const QString& words) { caveats << marked(Tone::Warning, words); };
    if (const qsizetype unseen = m_sheets->count() - m_seenSheets.size(); unseen > 0)
        warn(
            Tr::tr("You have not opened %1 of its %2.").arg(unseen).arg(counted(m_sheets->count(), "sheet")));
    else if (m_awaitsRows && m_caveat->isHidden())
        warn(Tr::tr("Its rows have not been shown yet."));
    if (m_model->isAnswering())
        warn(Tr::tr("It is still being gone through, so its discrepancies may not all be marked yet."));
    else if (m_model->query().leavesOutRows())
        warn(Tr::tr("Your filter shows %L1 of its %2. All of them are sent.")
                 .arg(m_model->rowCount())
                 .arg(counted(m_model->rowsInFile(), "row")));
    if (const qint64 count = m_model->summary().countOf(RowMark::Contradiction); count > 0)
        warn(Tr::tr("The status or the evidence contradicts the values in %1.").arg(counted(count, "row")));
    caveats.removeAll(QString());
    return caveats.join('\n');
}

void TablePreview::goTo(const Finding& finding)
{
    m_sheets->setCurrentIndex(static_cast<int>(std::clamp<qint64>(finding.table, 0, m_sheets->count())));
    m_destination = finding;
    m_bar->clear();
    m_model->query() == TableQuery() ? arrive() : m_model->setQuery({});
}

void TablePreview::arrive()
{
    if (!m_destination || m_model->isAnswering())
        return;
    const Finding place = *m_destination;
    m_destination.reset();
    const QModelIndex index
        = m_model->index(static_cast<int>(std::clamp<qint64>(place.row, 0, RowModel::kMaxRows)),
                         std::max(m_model->columnShowing(place.column), 0));
    m_grid->setCurrentIndex(index);
    m_grid->scrollTo(index, QAbstractItemView::PositionAtCenter);
    m_grid->setFocus();
}

void TablePreview::showCurrentCell()
{
    const QModelIndex current = m_grid->currentIndex();
    const QString whole = current.data(RowModel::kWholeTextRole).toString();
    const bool isCut
        = current.isValid() && RowDelegate::widthOf(current) > m_grid->columnWidth(current.column());
    // Only where there is more to it than the grid shows.
    const bool hasMore = !whole.isEmpty() && (isCut || whole != current.data().toString());
    if (hasMore) {
        const qsizetype lines = whole.count('\n') + 1 + whole.size() / 120;
        m_cell->display(whole.trimmed(), {});
        m_cell->setFixedHeight(
            static_cast<int>(std::min<qsizetype>(lines, 4)) * m_cell->fontMetrics().lineSpacing() + dp(20));
    }
    m_cell->setVisible(hasMore);
    emit currentRowChanged();
}

} // namespace countersign::ui
