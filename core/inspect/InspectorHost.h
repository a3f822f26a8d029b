#pragma once

#include "inspect/draw/Convert.h"
#include "inspect/prepared/Prepared.h"
#include "inspect/proof/FetchedSources.h"
#include "platform/FrameStream.h"

#include <mutex>

namespace countersign {

/// The inspector's end of its stream, while a request is being answered. Any thread may use it.
class InspectorHost {
public:
    explicit InspectorHost(FrameStream& stream)
        : m_stream(stream)
    {
    }

    /// The files that come with a request.
    std::vector<Source> sourcesOf(const Frame& request);

    Recording recording();
    ChunkSink writer();
    ConvertFunction converter();
    PreparedFunction prepared();
    Result<> tell(const Frame& frame);

private:
    /// `place` says which file it is, in the host's terms.
    Source sourceAt(const QJsonObject& place, const QString& name, qint64 size);

    Result<> tellInPieces(const char* op, QByteArrayView bytes);

    FrameStream& m_stream;
    std::mutex m_mutex;
    bool m_mayBorrow = false;
};

} // namespace countersign
