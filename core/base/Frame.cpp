#include "base/Frame.h"

#include "base/Json.h"
#include "base/Limits.h"

#include <QJsonDocument>
#include <QtEndian>

namespace countersign {
namespace {
constexpr qsizetype kLengthBytes = sizeof(quint32);
constexpr qsizetype kPrefixBytes = 2 * kLengthBytes;
} // namespace

QByteArray Frame::encodeHead() const
{
    const QByteArray json = compactJson(header);
    QByteArray bytes(kPrefixBytes, '\0');
    qToBigEndian(static_cast<quint32>(json.size()), bytes.data());
    qToBigEndian(static_cast<quint32>(body.size()), bytes.data() + kLengthBytes);
    return bytes.append(json);
}

Result<std::optional<Frame>> FrameDecoder::next()
{
    if (!isReady())
        return std::nullopt;
    const qint64 headerSize = qFromBigEndian<quint32>(m_buffer.constData());
    const qint64 bodySize = announcedBytes() - headerSize;
    if (headerSize + bodySize > kMaxFrameBytes)
        return fail(ErrorCode::Usage, "A message was larger than the limit.");

    const QJsonDocument header = QJsonDocument::fromJson(m_buffer.sliced(kPrefixBytes, headerSize));
    if (!header.isObject())
        return fail(ErrorCode::Usage, "A message was malformed.");
    const qint64 bodyStart = kPrefixBytes + headerSize;
    // The last frame takes the buffer: its body is not copied, and an idle stream holds no memory.
    if (m_buffer.size() == bodyStart + bodySize)
        return Frame{header.object(), std::move(std::exchange(m_buffer, {}).remove(0, bodyStart))};
    Frame frame{header.object(), m_buffer.sliced(bodyStart, bodySize)};
    m_buffer.remove(0, bodyStart + bodySize);
    return frame;
}

qint64 FrameDecoder::addFrom(const std::function<qint64(std::span<char>)>& read)
{
    constexpr qint64 kFirstBytes = 4 * kKiB;
    const qint64 held = m_buffer.size();
    const qint64 whole = held < kPrefixBytes ? kFirstBytes : kPrefixBytes + announcedBytes();
    m_buffer.resize(std::clamp(whole, held, held + kMaxFrameBytes));
    const qint64 got = read(std::span(m_buffer.data(), m_buffer.size()).subspan(held));
    m_buffer.truncate(held + std::max<qint64>(got, 0));
    return got;
}

bool FrameDecoder::isReady() const
{
    return announcedBytes() > kMaxFrameBytes || m_buffer.size() >= kPrefixBytes + announcedBytes();
}

qint64 FrameDecoder::announcedBytes() const
{
    if (m_buffer.size() < kPrefixBytes)
        return 0;
    return qint64{qFromBigEndian<quint32>(m_buffer.constData())}
           + qFromBigEndian<quint32>(m_buffer.constData() + kLengthBytes);
}

} // namespace countersign
