#pragma once

#include "base/Result.h"

#include <functional>
#include <optional>
#include <span>

namespace countersign {

/// The unit of every stream, to clients and to cells: two big-endian 32-bit lengths, a JSON object, and
/// raw bytes.
struct Frame {
    QJsonObject header;
    QByteArray body;

    QByteArray encode() const { return encodeHead().append(body); }
    /// All that comes before the body.
    QByteArray encodeHead() const;
    QString text(const char* field) const { return header[QLatin1String(field)].toString(); }
    qint64 number(const char* field) const { return header[QLatin1String(field)].toInteger(); }
};

/// Cuts frames out of a stream. A frame that is too large is refused from its first eight bytes.
class FrameDecoder {
public:
    void add(QByteArrayView bytes) { m_buffer.append(bytes); }
    /// The same without a copy, while no frame is ready. `read` is lent room for the rest of the frame, and
    /// returns how much of it is filled, or less than none. That is returned.
    qint64 addFrom(const std::function<qint64(std::span<char>)>& read);

    /// The next frame, or none until more bytes arrive. After an error the stream is of no further use.
    Result<std::optional<Frame>> next();
    /// Whether `next` has a frame, or an error, to give.
    bool isReady() const;
    /// The size of the frame that has begun to arrive, or 0.
    qint64 announcedBytes() const;

private:
    QByteArray m_buffer;
};

} // namespace countersign
