#pragma once

#include "common/Link.h"
#include "preview/Subject.h"

#include <QAbstractTableModel>
#include <QCache>
#include <QSet>

namespace countersign::ui {

/// An artifact's table, fetched a page at a time as it is looked at.
class RowModel : public QAbstractTableModel {
    Q_OBJECT

public:
    /// A view keeps a record for every row, and would stall on more.
    static constexpr qint64 kMaxRows = 3'000'000;
    static constexpr qsizetype kMaxCellChars = 300;
    static constexpr int kWholeTextRole = Qt::UserRole;

    RowModel(Link& link, QObject* parent);
    void display(const Subject& subject, int sheet);
    bool hasFailedPages() const { return !m_failedPages.isEmpty(); }
    /// Asks again for pages that could not be had.
    void retry();

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

signals:
    void pageLoaded(int page);
    void pageFailed(const QString& why);

private:
    void want(int page) const;
    void fetchNext();
    void store(int page, const Result<Page>& fetched);
    /// Empty for a table that is no sheet, and until the row's page has come.
    RowNote noteOf(int row) const;
    bool isColumnHidden(int column) const;

    Link& m_link;
    RemoteFile m_file;
    int m_sheet = 0;
    Table m_table;
    QMultiHash<qint64, qint64> m_flaggedRows; ///< With the columns that their findings name, or -1.
    int m_rowsPerPage = 1;
    QCache<int, Page> m_pages;
    QSet<int> m_failedPages;
    mutable QList<int> m_wantedPages; ///< The latest last. Those scrolled past are forgotten.
    mutable QTimer m_fetchSoon;
    std::optional<int> m_pageInFlight;
    std::stop_source m_job;
};

} // namespace countersign::ui
