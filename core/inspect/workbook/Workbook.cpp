#include "inspect/workbook/Workbook.h"

#include "inspect/FileType.h"
#include "inspect/workbook/StaleResults.h"

namespace countersign {

OpenedWorkbook Workbook::open(const Source& source)
{
    const QString type = typeBySignature(TRY(source.read(0, kKiB)), {});
    if (type == kCompoundFile)
        return openXls(source);
    return type == kZip ? open(TRY(Zip::open(source))) : nullptr;
}

Result<SheetOutline> Workbook::read(const SheetEntry& sheet, const SheetHandlers& handlers) const
{
    const auto mark = [&](const SheetRow& row) {
        if (std::ranges::none_of(row.cells, &StoredCell::isZeroResult))
            return handlers.row(row);
        if (!m_hasStandInZeros)
            m_hasStandInZeros = hasStandInZeros(*this);
        if (!*m_hasStandInZeros && row.looks.empty())
            return handlers.row(row);
        SheetRow marked = row;
        for (size_t column = 0; column < row.cells.size(); ++column) {
            if (!row.cells[column].isZeroResult())
                continue;
            auto look = std::ranges::lower_bound(marked.looks, column, {}, &CellLook::column);
            if (look == marked.looks.end() || look->column != column)
                look = marked.looks.insert(look, {.column = column});
            look->isUncalculated = *m_hasStandInZeros;
        }
        std::erase_if(marked.looks, std::mem_fn(&CellLook::isPlain));
        return handlers.row(marked);
    };
    return readAsStored(sheet, {mark, handlers.other});
}

OpenedWorkbook Workbook::open(const Zip& zip)
{
    const auto book = TRY(openXlsx(zip));
    return book ? book : openOds(zip);
}

} // namespace countersign
