#pragma once

#include <QMap>
#include <QString>

#include <optional>

namespace countersign {

/// The external variables that published rules expect a scanner to supply. One with no value is undefined.
using YaraVariables = QMap<QByteArray, std::optional<QByteArray>>;

/// `path` is empty for what has no name of its own, such as a part of an office file.
YaraVariables yaraVariablesOf(const QString& path, QByteArrayView firstBytes);

} // namespace countersign
