#include "RowNumbers.h"

#include "findings/MediaTypes.h"
#include "operations/RemoteFile.h"

#include <QRegularExpression>

namespace countersign::cli {

Result<std::vector<qint64>> rowsListedIn(const Invocation& call, const QString& option)
{
    static const QRegularExpression range(R"(\A\s*(\d{1,9})(?:-(\d{1,9}))?\s*\z)");
    Proposal listed;
    for (const QString& part : call.values(option).join(',').split(',', Qt::SkipEmptyParts)) {
        const auto ends = range.match(part);
        const qint64 first = ends.captured(1).toLongLong();
        const qint64 last = ends.captured(ends.lastCapturedIndex()).toLongLong();
        if (!ends.hasMatch() || last < first)
            return fail(ErrorCode::Usage,
                        QString("%1 takes numbers and ranges such as 3,5-9, not \"%2\".").arg(option, part));
        listed.addRows(first, last);
    }
    return listed.rows;
}

Result<qint64> numberInSheet(Client& client, const Review& review, qint64 sheet, qint64 row)
{
    if (!isWorkbook(review.artifact.mediaType))
        return row;
    const Page page = TRY(RemoteFile{{review.id()}}.rows(client, {row - 1, 1, sheet - 1}));
    return page.notes.empty() ? row : page.notes.front().number;
}

} // namespace countersign::cli
