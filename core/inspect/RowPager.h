#pragma once

#include "inspect/Show.h"
#include "inspect/table/RowStore.h"
#include "inspect/workbook/WorkbookRows.h"

#include <unordered_map>

namespace countersign {

/// Gives pages of one file's tables. A workbook is opened only once. A sheet can be read only from its start,
/// so for one who asks for a second page of it, rows are kept, as far again as they have asked.
class RowPager {
public:
    /// With no `index`, as for a member, that is first worked out afresh.
    RowPager(ShownFile file, QJsonObject index);

    Result<Page> rows(const PageRequest& wanted);

private:
    /// A run of one sheet's rows.
    struct Held {
        qint64 sheet = -1;
        qint64 first = 0;
        qint64 bytes = 0;
        bool reachesEnd = false;
        RowStore rows;
        FormattedCells formatted;
        std::unordered_map<RowNumber, RowNote> notes; ///< Only those that say more than a number.

        qint64 end() const { return first + rows.size(); }
        bool isFull() const;
        bool serves(const PageRequest& wanted) const;
        void add(const SheetRow& row);
        Page page(const PageRequest& wanted) const;
    };

    void hold(const PageRequest& wanted);

    ShownFile m_file;
    QJsonObject m_index;
    std::shared_ptr<const Workbook> m_book;
    Held m_held;
};

} // namespace countersign
