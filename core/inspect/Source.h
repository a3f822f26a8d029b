#pragma once

#include "base/Result.h"

#include <QByteArray>

#include <functional>

namespace countersign {

/// An untrusted file, read a piece at a time. Reads are short only at its end.
struct Source {
    QString name;
    qint64 size = 0;
    std::function<Result<QByteArray>(qint64 offset, qint64 length)> read;
};

/// A fault in a file. The message names the line and quotes no content, so anyone may be shown it.
[[nodiscard]] inline Failure faultAt(qint64 line, const QString& problem,
                                     ErrorCode code = ErrorCode::InputInvalid)
{
    return fail(code, QString("line %1: %2").arg(QString::number(line), problem));
}

} // namespace countersign
