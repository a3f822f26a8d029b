#pragma once

#include "base/Frame.h"
#include "executor/Executor.h"

#include <QJsonArray>

namespace countersign {

using Reply = Result<QJsonObject>;

/// Sends the one answer that a request gets.
struct Respond {
    std::function<void(const Result<Frame>&)> withBody;

    void operator()(const Reply& reply) const
    {
        withBody(reply.map([](const QJsonObject& result) { return Frame{result}; }));
    }
};

/// What the executor knows of one connection.
struct Peer {
    QString challenge; ///< Good for one attempt to log in.
    QString principalId;
    QString credential;
    bool isSubscribed = false;
    Uploads uploads; ///< For its next task.

    /// Nobody, before a login or once the key that it proved has been replaced.
    Principal principalIn(const Store& store) const;
};

struct Request : Frame {
    Executor& executor;
    Peer& peer;
    Principal caller; ///< As they stand now, not as they stood at login.

    Ledger& ledger() const { return executor.ledger; }
    const Store& store() const { return executor.ledger.store(); }
    /// The caller's tenants. The operator has them all, and the empty name for the installation itself.
    QStringList tenantsInView() const;
};

/// A signed decision about a change, with the document that it describes.
struct SignedChange {
    Decision decision;
    QByteArray document;

    static Result<SignedChange> of(const Request& request, Action action);
    QJsonObject json() const;
    const QString& tenant() const { return decision.statement().tenant; }
    DecisionRecord record(Time now) const;

    /// Spends the decision in the same commit as the change.
    void commit(Ledger& ledger, const QString& event, const QJsonObject& details,
                const Store::Change& change) const;
};

/// One page of a list: `{items, next}`. `fetch` gives records after a cursor, and `show` gives the JSON of
/// those that the caller may see.
template <class Fetch, class Show>
Reply listPage(const Request& request, Fetch fetch, Show show)
{
    constexpr qint64 kRecordsPerPage = 100;
    Cursor after;
    if (const QJsonObject given = request.header["after"].toObject(); !given.isEmpty())
        after = {TRY(parseTime(given["created"].toString())), given["id"].toString()};
    const auto records = fetch(after, kRecordsPerPage);
    QJsonArray items;
    for (const auto& record : records) {
        if (const Reply item = show(record))
            items.append(*item);
        else if (item.error().code != ErrorCode::NotFound)
            return item;
    }
    QJsonObject page{{"items", items}};
    if (std::ssize(records) == kRecordsPerPage)
        page["next"]
            = QJsonObject{{"created", formatTime(records.back().created)}, {"id", records.back().id}};
    return page;
}

} // namespace countersign
