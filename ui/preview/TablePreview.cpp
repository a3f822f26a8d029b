#include "preview/TablePreview.h"

#include "base/Text.h"
#include "base/Units.h"
#include "common/TextView.h"

#include <QHeaderView>
#include <QTabBar>
#include <QTableView>
#include <QVBoxLayout>

namespace countersign::ui {
namespace {

constexpr int kFittedColumns = 40;
constexpr int kFittedRows = 40;
constexpr int kWidestColumn = 320;
constexpr qsizetype kMaxSheetNameChars = 60;

QString caveatFor(const Table& table)
{
    if (table.isHidden)
        return "This sheet is hidden in the file. It is revealed here.";
    if (table.rowCount > RowModel::kMaxRows)
        return QString("Only the first %1 are shown. All were checked, and all would be sent.")
            .arg(counted(RowModel::kMaxRows, "row"));
    if (std::ranges::any_of(table.columns,
                            [](const QString& name) { return name.size() > RowModel::kMaxCellChars; }))
        return "Some headings are too long to show in full. \"countersign show --rows 1\" prints them.";
    if (!table.aboveHeader.empty())
        return QString("The file begins with %1 above its header, not held to the columns.")
            .arg(counted(std::ssize(table.aboveHeader), "title row"));
    return table.rowCount == 0 ? "There are no rows here." : "";
}

} // namespace

TablePreview::TablePreview(Link& link)
    : m_model(new RowModel(link, this))
    , m_grid(named(new QTableView, "preview", "The file's content"))
    , m_aboveHeader(new TextView("aboveHeader", "Rows above the header"))
    , m_cell(new TextView("cell", "The whole of the current cell"))
    , m_sheets(named(new QTabBar, "sheets", "Sheets"))
{
    m_grid->setModel(m_model);
    m_grid->setFrameShape(QFrame::NoFrame);
    m_grid->setWordWrap(false);
    m_grid->setAlternatingRowColors(true);
    m_grid->setTabKeyNavigation(false);
    m_grid->setCornerButtonEnabled(false);
    m_grid->setSelectionMode(QAbstractItemView::SingleSelection);
    m_grid->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    m_grid->horizontalHeader()->setHighlightSections(false);
    m_grid->horizontalHeader()->setTextElideMode(Qt::ElideRight);
    m_grid->verticalHeader()->setHighlightSections(false);
    m_grid->verticalHeader()->setDefaultAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_grid->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 8);
    m_caveat->setObjectName("caveat");
    m_sheets->setShape(QTabBar::RoundedSouth);
    m_sheets->setExpanding(false);
    connect(m_sheets, &QTabBar::currentChanged, this, &TablePreview::showTable);
    m_aboveHeader->setFixedHeight(3 * fontMetrics().height() + 12);
    m_cell->setFixedHeight(3 * fontMetrics().height() + 12);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(2);
    for (QWidget* part : std::initializer_list<QWidget*>{m_caveat, m_aboveHeader, m_grid, m_sheets, m_cell})
        layout->addWidget(part, part == m_grid ? 1 : 0);

    connect(m_grid->selectionModel(), &QItemSelectionModel::currentChanged, this,
            &TablePreview::showCurrentCell);
    connect(&link, &Link::connected, m_model, &RowModel::retry);
    connect(m_model, &RowModel::pageFailed, this, [this](const QString& why) {
        m_caveat->display("Some rows cannot be shown. " + why, Tone::Bad);
    });
    connect(m_model, &RowModel::pageLoaded, this, [this](int page) {
        m_awaitsRows = false;
        if (!m_model->hasFailedPages())
            m_caveat->display(m_standingCaveat, Tone::Warning);
        if (page == 0 && !std::exchange(m_isFitted, true))
            fitColumns();
        showCurrentCell();
    });
}

void TablePreview::display(const Subject& subject)
{
    m_subject = subject;
    m_seenSheets.clear();
    {
        const QSignalBlocker quiet(m_sheets);
        while (m_sheets->count() > 0)
            m_sheets->removeTab(m_sheets->count() - 1);
        for (const Table& table : subject.outline.tables) {
            const QString name = visible(table.name.left(kMaxSheetNameChars)).replace('&', "&&");
            m_sheets->addTab(table.isHidden ? marked(Tone::Bad, name + " (hidden)") : name);
        }
    }
    m_sheets->setVisible(m_sheets->count() > 1);
    showTable();
}

void TablePreview::showTable()
{
    const int sheet = std::max(m_sheets->currentIndex(), 0);
    const Table& table = m_subject.outline.tables.at(sheet);
    m_seenSheets.insert(sheet);
    QStringList titles;
    for (const QStringList& title : table.aboveHeader)
        titles.append(title.join("  ").trimmed());
    m_aboveHeader->display(titles.join('\n'), {});
    m_aboveHeader->setVisible(!titles.isEmpty());
    m_standingCaveat = caveatFor(table);
    m_caveat->display(m_standingCaveat, Tone::Warning);
    m_grid->horizontalHeader()->setVisible(!table.isText);
    m_grid->horizontalHeader()->setStretchLastSection(table.isText);
    m_isFitted = table.isText;
    m_awaitsRows = table.rowCount > 0;
    m_model->display(m_subject, sheet);
    m_grid->scrollToTop();
    showCurrentCell();
}

QString TablePreview::caveat() const
{
    if (const qsizetype unseen = m_sheets->count() - m_seenSheets.size(); unseen > 0)
        return marked(Tone::Warning, QString("You have not opened %1 of its %2.")
                                         .arg(unseen)
                                         .arg(counted(m_sheets->count(), "sheet")));
    return m_awaitsRows && m_caveat->isHidden() ? marked(Tone::Warning, "Its rows have not been shown yet.")
                                                : m_caveat->text();
}

void TablePreview::goTo(const Finding& finding)
{
    m_sheets->setCurrentIndex(static_cast<int>(std::clamp<qint64>(finding.table, 0, m_sheets->count())));
    const qint64 row = std::max<qint64>(finding.row, 0);
    const qint64 column = std::clamp<qint64>(finding.column, 0, std::max(m_model->columnCount() - 1, 0));
    const QModelIndex index
        = m_model->index(static_cast<int>(std::min(row, RowModel::kMaxRows)), static_cast<int>(column));
    m_grid->setCurrentIndex(index);
    m_grid->scrollTo(index, QAbstractItemView::PositionAtCenter);
    m_grid->setFocus();
}

/// The view's own fitting would look at a thousand rows, and so fetch them.
void TablePreview::fitColumns()
{
    const auto widthOf = [this](const QVariant& text) {
        return fontMetrics().horizontalAdvance(text.toString().left(80)) + 18;
    };
    for (int column = 0; column < std::min(m_model->columnCount(), kFittedColumns); ++column) {
        int width = widthOf(m_model->headerData(column, Qt::Horizontal, Qt::DisplayRole));
        for (int row = 0; row < std::min(m_model->rowCount(), kFittedRows); ++row)
            width = std::max(width, widthOf(m_model->index(row, column).data()));
        m_grid->setColumnWidth(column, std::min(width, kWidestColumn));
    }
}

void TablePreview::showCurrentCell()
{
    const QModelIndex current = m_grid->currentIndex();
    m_cell->display(current.data(RowModel::kWholeTextRole).toString(),
                    current.isValid() ? "This cell is empty."
                                      : "Select a cell to read the whole of it here.");
}

} // namespace countersign::ui
