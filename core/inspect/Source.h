#pragma once

#include "inspect/Utf8.h"
#include "platform/File.h"

namespace countersign {

/// An untrusted file, read a piece at a time. Reads are short only at its end. One that is checked is read
/// from two threads.
struct Source {
    QString name;
    qint64 size = 0;
    std::function<Result<QByteArray>(qint64 offset, qint64 length)> read;

    static Source of(const QString& name, const QByteArray& bytes);

    Result<> readInChunks(const ChunkSink& sink) const;
    /// For the formats that cannot be streamed.
    Result<QByteArray> readAll(qint64 maxBytes) const;
};

/// The most that is held in memory of one file, or of one file within another.
constexpr qint64 kMaxHeldBytes = qint64{1} << 30;

/// A file that cannot be read to its end is one of these three. The message quotes no content, so anyone
/// may be shown it.
[[nodiscard]] Failure damaged(const QString& message);
[[nodiscard]] Failure encrypted();
/// `limit` is what it has more than, such as "1,000 sheets".
[[nodiscard]] Failure pastLimit(const QString& limit);

[[nodiscard]] Failure faultAt(qint64 line, const QString& problem, ErrorCode code = ErrorCode::InputInvalid);

/// Collects into `bytes`, up to `maxBytes`.
ChunkSink appendingTo(QByteArray& bytes, qint64 maxBytes = kMaxHeldBytes);

} // namespace countersign
