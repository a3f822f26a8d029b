#pragma once

#include "executor/server/Request.h"

namespace countersign {

constexpr qint64 kRecordsPerPage = 100;

Result<Cursor> cursorIn(const Request& request);
QJsonObject pageOf(const QJsonArray& items, const std::optional<Cursor>& next);

/// One page of a list: `{items, next}`. `fetch` gives records after a cursor, and `show` gives the JSON of
/// those that the caller may see.
template <class Fetch, class Show>
Reply listPage(const Request& request, Fetch fetch, Show show)
{
    const auto records = fetch(TRY(cursorIn(request)), kRecordsPerPage);
    QJsonArray items;
    for (const auto& record : records) {
        if (const Reply item = show(record))
            items.append(*item);
        else if (item.error().code != ErrorCode::NotFound)
            return item;
    }
    return pageOf(items, std::ssize(records) < kRecordsPerPage
                             ? std::nullopt
                             : std::optional(Cursor{records.back().created, records.back().id}));
}

/// The same, for a list that many consoles follow. A person's page has a `stamp`. Given that back as `since`,
/// with the ids that are `held`, it has only the id of each of those that is unchanged.
Reply listChanges(const Request& request, const Places& places,
                  const std::function<Reply(const QString& id)>& show);

} // namespace countersign
