#include "inspect/Source.h"

#include "base/Limits.h"
#include "base/Units.h"

namespace countersign {

Source Source::of(const QString& name, const QByteArray& bytes)
{
    return {name, bytes.size(), [bytes](qint64 offset, qint64 length) { return bytes.mid(offset, length); }};
}

Result<> Source::readInChunks(const ChunkSink& sink) const
{
    for (qint64 offset = 0; offset < size; offset += kChunkBytes) {
        const QByteArray chunk = TRY(read(offset, kChunkBytes));
        TRY(sink(chunk));
    }
    return {};
}

Result<QByteArray> Source::readAll(qint64 maxBytes) const
{
    if (size > maxBytes)
        return pastLimit(describeSize(maxBytes) + " for a file of its type");
    QByteArray bytes;
    bytes.reserve(size);
    TRY(readInChunks(appendingTo(bytes, maxBytes)));
    return bytes;
}

Failure damaged(const QString& message)
{
    return fail(ErrorCode::InputInvalid, message);
}

Failure encrypted()
{
    return fail(ErrorCode::KeyUnavailable, "It needs a password, so nobody here can see what is in it.");
}

Failure pastLimit(const QString& limit)
{
    return fail(ErrorCode::LimitOutput, QString("It has more than the limit of %1.").arg(limit));
}

Failure faultAt(qint64 line, const QString& problem, ErrorCode code)
{
    return fail(code, QString("line %1: %2").arg(QString::number(line), problem));
}

ChunkSink appendingTo(QByteArray& bytes, qint64 maxBytes)
{
    return [&bytes, maxBytes](QByteArrayView chunk) -> Result<> {
        if (bytes.size() + chunk.size() > maxBytes)
            return pastLimit(describeSize(maxBytes) + ", once unpacked");
        bytes.append(chunk);
        return {};
    };
}

} // namespace countersign
