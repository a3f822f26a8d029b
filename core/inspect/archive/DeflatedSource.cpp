#include "inspect/archive/DeflatedSource.h"

#include "base/Limits.h"

#include <zlib.h>

#include <deque>
#include <future>
#include <mutex>

namespace countersign {
namespace {

/// How far the unpacking has come. If zlib lacks the memory to set one up, it fails to inflate from it.
struct InflateMark {
    explicit InflateMark(const QByteArray& deflated)
        : stream{.next_in = reinterpret_cast<const Bytef*>(deflated.constData()),
                 .avail_in = static_cast<uInt>(deflated.size())}
    {
        inflateInit2(&stream, -MAX_WBITS);
    }
    InflateMark(const InflateMark& other)
        : crc(other.crc)
    {
        inflateCopy(&stream, const_cast<z_stream*>(&other.stream));
    }
    InflateMark& operator=(const InflateMark&) = delete;
    ~InflateMark() { inflateEnd(&stream); }

    z_stream stream{};
    uLong crc = 0;
};

class DeflatedChunks {
public:
    DeflatedChunks(QByteArray deflated, qint64 size, quint32 crc)
        : m_deflated(std::move(deflated))
        , m_size(size)
        , m_crc(crc)
    {
        m_marks.push_back(std::make_shared<InflateMark>(m_deflated));
    }

    Result<QByteArray> read(qint64 offset, qint64 length)
    {
        QByteArray bytes;
        for (const qint64 end = std::min(offset + length, m_size); offset < end;) {
            const QByteArray piece = TRY(chunk(offset / kChunkBytes)).mid(offset % kChunkBytes, end - offset);
            offset += piece.size();
            bytes += piece;
        }
        return bytes;
    }

private:
    using Chunk = std::pair<qint64, QByteArray>;

    Result<QByteArray> chunk(qint64 index)
    {
        // For many small sheets, each of which is read with the first and last tags of their part.
        constexpr size_t kRecentChunks = 8;
        std::unique_lock lock(m_mutex);
        if (const auto recent = std::ranges::find(m_recent, index, &Chunk::first); recent != m_recent.end()) {
            std::rotate(recent, recent + 1, m_recent.end());
            return m_recent.back().second;
        }
        for (qint64 at = std::min(index, std::ssize(m_marks) - qint64{1});; ++at) {
            const auto mark = std::make_shared<InflateMark>(*m_marks[at]);
            const bool isNew = at + 1 == std::ssize(m_marks);
            lock.unlock();
            QByteArray bytes = TRY(inflateChunk(*mark, at, isNew));
            lock.lock();
            if (at + 1 == std::ssize(m_marks))
                m_marks.push_back(mark);
            if (at < index)
                continue;
            if (m_recent.size() == kRecentChunks)
                m_recent.pop_front();
            m_recent.emplace_back(index, bytes);
            return bytes;
        }
    }

    Result<QByteArray> inflateChunk(InflateMark& mark, qint64 index, bool isNew) const
    {
        const qint64 size = std::min(kChunkBytes, m_size - index * kChunkBytes);
        const bool isLast = index * kChunkBytes + size == m_size;
        // A byte to spare shows whether the stream goes on.
        const uInt spare = isLast ? 1 : 0;
        QByteArray bytes(size + spare, Qt::Uninitialized);
        auto* const out = reinterpret_cast<Bytef*>(bytes.data());
        mark.stream.next_out = out;
        mark.stream.avail_out = static_cast<uInt>(bytes.size());
        if (inflate(&mark.stream, Z_NO_FLUSH) != (isLast ? Z_STREAM_END : Z_OK)
            || mark.stream.avail_out != spare)
            return damaged("Its zip container is damaged or cut short: a part does not unpack to the size "
                           "that it claims.");
        if (isNew)
            mark.crc = crc32(mark.crc, out, static_cast<uInt>(size));
        if (isNew && isLast && mark.crc != m_crc)
            return damaged("Its zip container is damaged or cut short: CRC error.");
        bytes.truncate(size);
        return bytes;
    }

    const QByteArray m_deflated;
    const qint64 m_size;
    const quint32 m_crc;
    std::mutex m_mutex;
    std::vector<std::shared_ptr<const InflateMark>>
        m_marks; ///< At the start of each chunk that has been reached.
    std::deque<Chunk> m_recent; ///< The latest last.
};

} // namespace

Source deflatedSource(const QString& name, const QByteArray& deflated, qint64 size, quint32 crc)
{
    return {name, size,
            std::bind_front(&DeflatedChunks::read, std::make_shared<DeflatedChunks>(deflated, size, crc))};
}

Result<> readAhead(const Source& source, qint64 begin, qint64 end, const ChunkSink& sink)
{
    const auto endOfChunk
        = [&](qint64 offset) { return std::min(end, (offset / kChunkBytes + 1) * kChunkBytes); };
    const auto readChunk = [&](qint64 offset) { return source.read(offset, endOfChunk(offset) - offset); };
    std::future<Result<QByteArray>> next;
    for (qint64 offset = begin; offset < end;) {
        const QByteArray chunk = TRY(next.valid() ? next.get() : readChunk(offset));
        // Most readings that stop early do so in the first chunk.
        const bool isFirst = offset == begin;
        offset = endOfChunk(offset);
        if (offset < end && !isFirst)
            next = std::async(std::launch::async, readChunk, offset);
        TRY(sink(chunk));
    }
    return {};
}

} // namespace countersign
