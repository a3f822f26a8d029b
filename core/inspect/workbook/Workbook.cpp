#include "inspect/workbook/Workbook.h"

#include "inspect/FileType.h"

namespace countersign {

OpenedWorkbook Workbook::open(const Source& source)
{
    const QString type = typeBySignature(TRY(source.read(0, kKiB)), {});
    if (type == kCompoundFile)
        return openXls(source);
    return type == kZip ? open(TRY(Zip::open(source))) : nullptr;
}

OpenedWorkbook Workbook::open(const Zip& zip)
{
    const auto book = TRY(openXlsx(zip));
    return book ? book : openOds(zip);
}

} // namespace countersign
