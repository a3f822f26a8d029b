#pragma once

#include "inspect/Source.h"

#include <archive.h>
#include <archive_entry.h>

namespace countersign {

/// libarchive, reading a Source from its start.
class ArchiveStream {
public:
    enum class Kind : std::uint8_t {
        Tar,
        Compressed, ///< gzip, bzip2, xz or zstd, around one member or none.
    };

    explicit ArchiveStream(const Source& source)
        : m_source(source)
    {
    }
    Q_DISABLE_COPY_MOVE(ArchiveStream)
    ~ArchiveStream() { archive_read_free(m_archive); }

    Result<> open(Kind kind);

    /// Null at the end.
    Result<archive_entry*> next();
    Result<> unpack(const ChunkSink& sink);

    qint64 consumed() const { return archive_filter_bytes(m_archive, -1); }
    qint64 startOfHeader() const { return archive_read_header_position(m_archive); }

private:
    const Source& m_source;
    archive* m_archive = archive_read_new();
    QByteArray m_chunk;
    qint64 m_offset = 0;
};

/// As AE_IFREG. A hard link counts as a link.
mode_t fileTypeOf(archive_entry* entry);

/// What the one file within a compressed one is called.
QString nameOnceUnpacked(const QString& name);

} // namespace countersign
