#pragma once

#include <QString>

namespace countersign {

/// What a store says about a request that it turned down. Only short plain words are taken from its answer.
struct BucketError {
    QString code; ///< Such as AccessDenied, or empty.
    QString region; ///< Where it says that the bucket is, or empty.

    static BucketError in(const QByteArray& body, const QByteArray& regionHeader);
    /// Sentences that each start with a space.
    QString describe(const QString& askedRegion) const;
};

} // namespace countersign
