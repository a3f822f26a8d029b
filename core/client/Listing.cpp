#include "client/Listing.h"

#include "base/Json.h"

namespace countersign {
namespace {

using Record = Listing::Record;
using Place = std::pair<QString, QString>;

/// Lists have the greatest first.
Place placeOf(const Record& record)
{
    return {record.json["created"].toString(), record.key};
}

Place placeAfter(const QJsonValue& cursor)
{
    return {cursor["created"].toString(), cursor["id"].toString()};
}

Record keyed(const QJsonObject& json, const QString& keyField)
{
    return {json[keyField].toVariant().toString(), json};
}

void applyChanges(std::vector<Record>& records, const QJsonArray& changed, QStringList gone)
{
    for (const QJsonValue json : changed)
        gone.append(json["id"].toString());
    const QSet<QString> outdated(gone.begin(), gone.end());
    std::erase_if(records, [&](const Record& record) { return outdated.contains(record.key); });
    for (const QJsonObject& json : objectsOf(changed)) {
        const Record record = keyed(json, "id");
        records.insert(std::ranges::lower_bound(records, placeOf(record), std::greater(), placeOf), record);
    }
}

} // namespace

Result<Listing> Listing::refreshed(Client& client, const Wish& wish) const
{
    QJsonObject arguments = wish.arguments;
    QHash<QString, QJsonObject> known; // The executor may name these without sending them.
    if (firstPage.contains("stamp"))
        arguments["since"] = firstPage["stamp"];
    if (firstPage.contains("stamp") && !firstPage["tells_changes"].toBool()) {
        for (const Record& record : records)
            known.insert(record.key, record.json);
        arguments["held"] = QStringList(known.keys()).join(' ');
    }

    Listing listing{.wanted = wish.count};
    listing.firstPage = TRY(client.call(wish.op, arguments));
    const auto addPage = [&](const QJsonObject& page) {
        for (const QJsonValue item : page["items"].toArray())
            listing.records.push_back(
                keyed(item.isString() ? known[item.toString()] : item.toObject(), wish.keyField));
        listing.next = page.contains("next") ? page["next"] : QJsonValue();
    };
    const bool hasOnlyChanges = listing.firstPage.contains("changed");
    std::vector<Record> held = records;
    if (hasOnlyChanges) {
        applyChanges(held, listing.firstPage.take("changed").toArray(),
                     stringsOf(listing.firstPage.take("gone")));
        listing.firstPage["tells_changes"] = true;
        listing.next = next;
        listing.records.assign(held.begin(),
                               std::ranges::upper_bound(held, placeAfter(next), std::greater(), placeOf));
    } else {
        addPage(listing.firstPage);
        listing.firstPage.remove("items");
    }

    // With some slack both ways, so that one change seldom costs a whole page.
    const qsizetype fewest = hasOnlyChanges && wanted == wish.count ? wish.count / 2 : wish.count;
    while (listing.hasMore() && std::ssize(listing.records) < fewest) {
        arguments["after"] = listing.next;
        addPage(TRY(client.call(wish.op, arguments)));
    }
    if (hasOnlyChanges && std::ssize(listing.records) > 2 * wish.count) {
        listing.records.resize(wish.count * 3 / 2);
        const auto [created, id] = placeOf(listing.records.back());
        listing.next = QJsonObject{{"created", created}, {"id", id}};
    }

    if (const auto kept = std::ranges::find(held, wish.keptKey, &Record::key);
        kept != held.end() && kept->json.contains("created") && placeOf(*kept) < placeAfter(listing.next))
        listing.records.push_back(*kept);
    return listing;
}

} // namespace countersign
