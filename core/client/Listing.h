#pragma once

#include "client/Client.h"

namespace countersign {

/// The start of one of the executor's lists, which a console keeps up with.
struct Listing {
    struct Wish {
        QString op;
        QJsonObject arguments;
        QString keyField = "id";
        qsizetype count = 100;
        QString keptKey; ///< Of a record that stays, as the last, when newer ones push it past the end.
    };

    struct Record {
        QString key;
        QJsonObject json;
    };

    std::vector<Record> records;
    QJsonObject firstPage; ///< Whatever else came with the first records.
    QJsonValue next; ///< Where the list goes on, if it does.
    qsizetype wanted = 0;

    bool hasMore() const { return !next.isNull(); }

    /// About `wish.count` records, if there are as many. This is what the same wish gave last time, or is
    /// empty: of the long lists, the executor then sends only what has changed.
    Result<Listing> refreshed(Client& client, const Wish& wish) const;
};

} // namespace countersign
