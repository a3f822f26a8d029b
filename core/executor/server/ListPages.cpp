#include "executor/server/ListPages.h"

namespace countersign {

Result<Cursor> cursorIn(const Request& request)
{
    const QJsonObject given = request.header["after"].toObject();
    if (given.isEmpty())
        return Cursor();
    return Cursor{TRY(parseTime(given["created"].toString())), given["id"].toString()};
}

QJsonObject pageOf(const QJsonArray& items, const std::optional<Cursor>& next)
{
    QJsonObject page{{"items", items}};
    if (next)
        page["next"] = QJsonObject{{"created", formatTime(next->created)}, {"id", next->id}};
    return page;
}

Reply listChanges(const Request& request, const Places& places,
                  const std::function<Reply(const QString& id)>& show)
{
    const ChangeTracker& changes = request.store().changes();
    const auto isUnchanged = changes.unchangedSince(request.caller.key ? request.text("since") : QString());
    const QString heldText = request.text("held");
    const QList<QStringView> heldIds = QStringView(heldText).split(' ');
    const QSet<QStringView> held(heldIds.begin(), heldIds.end());
    QJsonArray items;
    for (const Cursor& place : places.found) {
        if (held.contains(place.id) && isUnchanged(place.id))
            items.append(place.id);
        else if (const Reply item = show(place.id))
            items.append(*item);
        else if (item.error().code != ErrorCode::NotFound)
            return item;
    }
    QJsonObject page = pageOf(items, places.next);
    if (request.caller.key) // It counts commits, which an agent has no business knowing.
        page["stamp"] = changes.stamp();
    return page;
}

} // namespace countersign
