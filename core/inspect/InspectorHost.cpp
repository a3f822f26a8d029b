#include "inspect/InspectorHost.h"

#include "base/Json.h"

namespace countersign {

std::vector<Source> InspectorHost::sourcesOf(const Frame& request)
{
    m_mayBorrow = request.header["lends"].toBool();
    std::vector<Source> sources;
    for (const QJsonObject& file : objectsOf(request.header["files"]))
        sources.push_back(sourceAt({{"file", static_cast<qint64>(sources.size())}}, file["name"].toString(),
                                   file["size"].toInteger()));
    return sources;
}

/// A large file is borrowed if the host will lend it, and is otherwise asked for a piece at a time.
Source InspectorHost::sourceAt(const QJsonObject& place, const QString& name, qint64 size)
{
    const auto borrowed = std::make_shared<std::optional<File>>();
    if (!m_mayBorrow || size <= kBlockBytes)
        borrowed->emplace();
    const auto read = [this, place, borrowed](qint64 offset, qint64 length) -> Result<QByteArray> {
        std::unique_lock lock(m_mutex);
        QJsonObject request = place;
        if (!*borrowed) {
            request["op"] = "borrow";
            TRY(m_stream.send({request, {}}));
            borrowed->emplace(m_stream.receiveFile());
        }
        if ((*borrowed)->isOpen()) {
            lock.unlock();
            return (*borrowed)->readAt(offset, length);
        }
        request["op"] = "read";
        request["offset"] = offset;
        request["length"] = length;
        TRY(m_stream.send({request, {}}));
        return TRY(m_stream.receive()).body;
    };
    return {name, size, read};
}

Recording InspectorHost::recording()
{
    const auto open = [this](qint64 answer, const FetchedAnswer& described) {
        return sourceAt({{"answer", answer}}, described.name, described.size);
    };
    const auto rebuild = [this](qint64 answer) {
        const std::scoped_lock lock(m_mutex);
        const auto page = m_stream.send({{{"op", "rebuild"}, {"answer", answer}}, {}}).and_then([this] {
            return m_stream.receive();
        });
        return page ? page->body : QByteArray();
    };
    return {open, rebuild};
}

ChunkSink InspectorHost::writer()
{
    return [this](QByteArrayView bytes) { return tellInPieces("write", bytes); };
}

ConvertFunction InspectorHost::converter()
{
    return [this](const QByteArray& document, const Conversion& conversion) -> Result<QByteArray> {
        TRY(tellInPieces("piece", document));
        std::unique_lock lock(m_mutex);
        TRY(m_stream.send({{{"op", "convert"}, {"conversion", encode(conversion)}}, {}}));
        const Frame reply = TRY(m_stream.receive());
        lock.unlock();
        if (reply.header.contains("error"))
            return Failure(Error::fromJson(reply.header["error"].toObject()));
        return sourceAt({{"converted", true}}, {}, reply.number("size")).readAll(kMaxHeldBytes);
    };
}

PreparedFunction InspectorHost::prepared()
{
    return [this](const QJsonObject& recipe) {
        const std::scoped_lock lock(m_mutex);
        return m_mayBorrow && m_stream.send({{{"op", "prepared"}, {"recipe", recipe}}, {}})
                   ? m_stream.receiveFile()
                   : File();
    };
}

Result<> InspectorHost::tellInPieces(const char* op, QByteArrayView bytes)
{
    for (qsizetype at = 0; at < bytes.size(); at += kChunkBytes)
        TRY(tell({{{"op", op}},
                  QByteArray::fromRawData(bytes.data() + at, std::min(kChunkBytes, bytes.size() - at))}));
    return {};
}

Result<> InspectorHost::tell(const Frame& frame)
{
    const std::scoped_lock lock(m_mutex);
    return m_stream.send(frame);
}

} // namespace countersign
