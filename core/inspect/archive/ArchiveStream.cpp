#include "inspect/archive/ArchiveStream.h"

#include "base/Limits.h"

namespace countersign {
namespace {

Failure archiveDamaged()
{
    return damaged("The archive is damaged or cut short.");
}

} // namespace

Result<> ArchiveStream::open(Kind kind)
{
    if (kind == Kind::Tar) {
        archive_read_support_format_tar(m_archive);
        archive_read_set_options(m_archive, "tar:!mac-ext"); // Or it would swallow a Mac's extra members.
    } else {
        for (const auto support : {archive_read_support_filter_gzip, archive_read_support_filter_bzip2,
                                   archive_read_support_filter_xz, archive_read_support_filter_zstd,
                                   archive_read_support_format_raw, archive_read_support_format_empty})
            support(m_archive);
    }
    const auto supply = [](archive*, void* self, const void** data) -> la_ssize_t {
        auto& stream = *static_cast<ArchiveStream*>(self);
        const auto chunk = stream.m_source.read(stream.m_offset, kChunkBytes);
        stream.m_chunk = chunk.value_or(QByteArray());
        stream.m_offset += stream.m_chunk.size();
        *data = stream.m_chunk.constData();
        return chunk ? stream.m_chunk.size() : -1;
    };
    if (archive_read_open(m_archive, this, nullptr, supply, nullptr) != ARCHIVE_OK)
        return archiveDamaged();
    if (kind == Kind::Compressed && archive_filter_count(m_archive) < 2)
        return damaged("It begins as a compressed file, but is not one.");
    return {};
}

Result<archive_entry*> ArchiveStream::next()
{
    archive_entry* entry = nullptr;
    const int status = archive_read_next_header(m_archive, &entry);
    if (status < ARCHIVE_WARN || status == ARCHIVE_RETRY)
        return archiveDamaged();
    return status == ARCHIVE_EOF ? nullptr : entry;
}

Result<> ArchiveStream::unpack(const ChunkSink& sink)
{
    for (QByteArray buffer(64 * kKiB, Qt::Uninitialized);;) {
        const la_ssize_t got = archive_read_data(m_archive, buffer.data(), buffer.size());
        if (got <= 0)
            return got == 0 ? Result<>() : archiveDamaged();
        TRY(sink({buffer.constData(), got}));
    }
}

mode_t fileTypeOf(archive_entry* entry)
{
    return archive_entry_hardlink(entry) ? AE_IFLNK : archive_entry_filetype(entry);
}

QString nameOnceUnpacked(const QString& name)
{
    return (name.endsWith(".tgz", Qt::CaseInsensitive) ? name.chopped(3) + "tar"
                                                       : name.left(name.lastIndexOf('.')))
        .section('/', -1);
}

} // namespace countersign
