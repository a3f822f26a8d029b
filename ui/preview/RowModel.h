#pragma once

#include "api/Marks.h"
#include "connection/Link.h"
#include "preview/Subject.h"
#include "theme/Theme.h"

#include <QAbstractTableModel>
#include <QCache>
#include <QItemSelectionModel>
#include <QMultiHash>
#include <QSet>

namespace countersign::ui {

class RowMarks;

/// An artifact's table, fetched a page at a time as it is looked at. An inspector sorts and filters it.
class RowModel : public QAbstractTableModel {
    Q_OBJECT

public:
    /// A view keeps a record for every row, and would stall on more.
    static constexpr qint64 kMaxRows = 3'000'000;
    static constexpr qsizetype kMaxCellChars = 300;
    static constexpr int kWholeTextRole = Qt::UserRole;

    RowModel(Link& link, QObject* parent);

    void display(const Subject& subject, int sheet, RowScope scope = RowScope::All);
    const QString& file() const { return m_subject.file.id; }
    int sheet() const { return m_sheet; }
    void showMarks(const RowMarks* marks);
    /// Null for a row that is undecided, or has not come yet.
    const MarkedRow* markOf(int row) const;
    /// The rows on show stay until the answer comes.
    void setQuery(const TableQuery& query);
    const TableQuery& query() const { return m_wantedQuery; }
    bool isAnswering() const { return m_isAnswering; }
    /// Until a query has been answered, it has only the columns and the number of rows.
    const TableSummary& summary() const { return m_summary; }

    qint64 rowsInFile() const { return m_table.rowCount; }
    bool showsChanges() const { return m_shownQuery && !m_subject.against.isEmpty(); }

    /// The difference and the status are shown beside the values that they are of.
    qint64 queryColumnOf(int column) const { return m_columns.at(column); }
    int columnShowing(qint64 queryColumn) const;
    /// Nothing for a row that was removed, or has not come yet.
    std::optional<RowPlace> placeOf(int row) const;
    /// Of those selected rows that have one. It answers at once if they have all come.
    void fetchPlaces(const QItemSelection& selection,
                     const std::function<void(const std::vector<RowPlace>&)>& fetched);
    /// Among the rows that have come, or -1.
    int rowShowing(qint64 rowInFile) const;

    /// Looks from that row on. `found` is given an invalid index if there is nothing.
    void find(const QString& text, int from, bool backwards,
              const std::function<void(const QModelIndex&)>& found);
    void fetchCells(const QItemSelectionRange& range, const std::function<void(const Rows&)>& fetched);

    bool hasFailures() const { return !m_failedPages.isEmpty() || m_failedQuery; }
    /// Asks again for whatever could not be had.
    void retry();

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

signals:
    void pageLoaded(int page);
    void pageFailed(const QString& why);
    /// A query was sent, or was answered, or failed.
    void queryMoved();
    void queryFailed(const QString& why);

protected:
    /// The query's column that each of the model's shows. A negative one is worked out here.
    virtual std::vector<qint64> arrangeColumns() const;
    /// Null until the row has come, which this asks for.
    const QStringList* valuesOf(int row) const;
    /// Until the row's page has come, and for plain CSV, it has only what the position tells.
    RowNote noteOf(int row) const;

private:
    using Fetch = std::function<Result<Page>(Client&)>;

    QueryRequest queryOf(qint64 first, qint64 count, const TableQuery& query) const;
    Fetch fetchOf(qint64 first, qint64 count) const;
    void restart(qint64 rows, const TableSummary& summary, const std::optional<TableQuery>& query);
    void want(int page) const;
    void fetchNext();
    void store(int page, const Result<Page>& fetched);
    bool hasPlaces() const;
    bool holdsFigures(int column) const;
    Tone toneOfCell(const RowNote& note, int column) const;
    bool isColumnHidden(qint64 column) const;

    Link& m_link;
    const RowMarks* m_marks = nullptr;
    Subject m_subject;
    int m_sheet = 0;
    Table m_table;
    QMultiHash<qint64, qint64> m_flaggedRows; ///< With the columns that their findings name, or -1.

    TableQuery m_wantedQuery;
    std::optional<TableQuery> m_shownQuery; ///< With none, the rows come straight from the file.
    std::optional<TableQuery> m_failedQuery;
    bool m_isAnswering = false;
    TableSummary m_summary;
    qint64 m_rowCount = 0;
    std::vector<qint64> m_columns;

    int m_rowsPerPage = 1;
    QCache<int, Page> m_pages;
    QSet<int> m_failedPages;
    mutable QList<int> m_wantedPages; ///< The latest last. Those scrolled past are forgotten.
    mutable QTimer m_fetchSoon;
    std::optional<int> m_pageInFlight;
    std::stop_source m_job;
    std::stop_source m_errand;
};

} // namespace countersign::ui
