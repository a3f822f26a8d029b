#pragma once

#include <QByteArrayList>

namespace countersign {

/// Each of a secret's parts as it stands, and as it reads in base64, hex, UTF-16, an address, a form, JSON
/// and HTML.
QByteArrayList formsOfSecret(const QByteArray& secret);

} // namespace countersign
