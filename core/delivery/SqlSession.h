#pragma once

#include "base/Ids.h"
#include "delivery/Destination.h"

#include <QVariant>

namespace countersign {

/// A connection to a parcel's database, with a transaction open. Unless that is committed, it is undone. An
/// error's second line is the database's own words, which may quote values.
class SqlSession {
public:
    static Result<std::unique_ptr<SqlSession>> begin(const Parcel& parcel);
    ~SqlSession();
    Q_DISABLE_COPY_MOVE(SqlSession)

    /// Gives two rows at most.
    Result<Rows> run(const QString& sql, const QVariantList& values = {}) const;

private:
    SqlSession() = default;

    File m_authorities;
    QString m_name = newId("destination");
};

} // namespace countersign
