#pragma once

#include "base/Digest.h"
#include "crypto/Keys.h"

namespace countersign {

/// The log's size and root, as a C2SP signed note. The origin also names the key.
struct Checkpoint {
    QString origin;
    qint64 size = 0;
    Digest root;

    QString sign(const SigningKey& key) const;
    static Result<Checkpoint> verify(const QString& note, const QString& origin, const PublicKey& key);

    /// The key in the form that other verifiers of signed notes take.
    static QString verifierKey(const QString& origin, const PublicKey& key);
};

} // namespace countersign
