#pragma once

#include <QByteArrayList>

namespace countersign {

/// A shorter secret, or part of one, would turn up by chance.
constexpr qsizetype kShortestSecretBytes = 8;

/// A secret, and then whatever within it would be of use by itself: the token in `Bearer TOKEN`, the secret
/// in `ID:SECRET`, the password in an address or a connection string. Names of users and hosts are left out,
/// since honest files have them.
QByteArrayList partsOfSecret(const QByteArray& secret);

} // namespace countersign
