#pragma once

#include "base/Ids.h"
#include "delivery/Destination.h"

#include <QVariant>

namespace countersign {

/// A connection to a delivery's database, with a transaction open. Unless that is committed, it is undone. An
/// error's second line is the database's own words, which may quote values.
class SqlTransaction {
public:
    static Result<std::unique_ptr<SqlTransaction>> begin(const DeliveryRequest& request);
    ~SqlTransaction();
    Q_DISABLE_COPY_MOVE(SqlTransaction)

    /// Two rows are enough to tell none from one, and one from many.
    Result<Rows> run(const QString& sql, const QVariantList& values = {}, size_t mostRows = 2) const;

private:
    SqlTransaction() = default;

    File m_authorities;
    QString m_name = newId("destination");
};

} // namespace countersign
