#include "findings/MediaTypes.h"
#include "inspect/FileType.h"
#include "inspect/archive/ArchiveStream.h"
#include "inspect/archive/Zip.h"
#include "inspect/redact/WordEraser.h"

#include <QDir>

namespace countersign {
namespace {

struct ArchivedFile {
    QString name; ///< A folder's ends in a slash.
    QByteArray bytes;
    bool isExecutable = false;
};

using ArchivedFiles = std::vector<ArchivedFile>;

/// The files and folders of an archive. Links, devices and properties are left behind.
Result<ArchivedFiles> unpackAll(const Copying& copying, ArchiveStream::Kind kind)
{
    ArchiveStream stream(copying.file);
    TRY(stream.open(kind));
    ArchivedFiles files;
    while (archive_entry* entry = TRY(stream.next())) {
        if (std::ssize(files) > 2 * kMaxMembers)
            return pastLimit(QString("%L1 files and folders").arg(2 * kMaxMembers));
        const mode_t type = fileTypeOf(entry);
        if (type != AE_IFREG && type != AE_IFDIR)
            continue;
        ArchivedFile file{
            QString::fromUtf8(archive_entry_pathname(entry)), {}, (archive_entry_perm(entry) & S_IXUSR) != 0};
        if (type == AE_IFDIR && !file.name.endsWith('/'))
            file.name += '/';
        TRY(stream.unpack(copying.ledger.unpackingTo(file.bytes)));
        files.push_back(std::move(file));
    }
    return files;
}

/// With no owners or times, so that the same files give the same bytes.
Result<QByteArray> packAll(const ArchivedFiles& files, const QString& type)
{
    static const QMap<QString, int> filters{{kTar, ARCHIVE_FILTER_NONE},
                                            {kGzip, ARCHIVE_FILTER_GZIP},
                                            {kBzip2, ARCHIVE_FILTER_BZIP2},
                                            {kXz, ARCHIVE_FILTER_XZ},
                                            {kZstd, ARCHIVE_FILTER_ZSTD}};
    constexpr time_t kSameTime = 946'728'000;
    const Failure failed = fail(ErrorCode::Internal, "The copy could not be packed.");
    QByteArray packed;
    const std::unique_ptr<archive, int (*)(archive*)> writer(archive_write_new(), archive_write_free);
    archive_write_set_format(writer.get(), type == kTar ? ARCHIVE_FORMAT_TAR_GNUTAR : ARCHIVE_FORMAT_RAW);
    archive_write_add_filter(writer.get(), filters.value(type));
    archive_write_set_bytes_in_last_block(writer.get(), 1);
    if (type == kGzip)
        archive_write_set_options(writer.get(), "gzip:!timestamp");
    const auto append = [](archive*, void* all, const void* bytes, size_t size) {
        static_cast<QByteArray*>(all)->append(static_cast<const char*>(bytes), static_cast<qsizetype>(size));
        return static_cast<la_ssize_t>(size);
    };
    if (archive_write_open(writer.get(), &packed, nullptr, append, nullptr) != ARCHIVE_OK)
        return failed;
    for (const ArchivedFile& file : files) {
        const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                             archive_entry_free);
        const bool isFolder = file.name.endsWith('/');
        archive_entry_copy_pathname(entry.get(), file.name.toUtf8().constData());
        archive_entry_set_mode(entry.get(), (isFolder ? AE_IFDIR : AE_IFREG)
                                                | (isFolder || file.isExecutable ? 0755 : 0644));
        archive_entry_set_size(entry.get(), file.bytes.size());
        archive_entry_set_mtime(entry.get(), kSameTime, 0);
        if (archive_write_header(writer.get(), entry.get()) < ARCHIVE_WARN
            || archive_write_data(writer.get(), file.bytes.constData(), file.bytes.size())
                   != file.bytes.size())
            return failed;
    }
    return archive_write_close(writer.get()) == ARCHIVE_OK ? Result<QByteArray>(packed) : failed;
}

/// Of two with one name only the last stays, as it would after unpacking.
Result<ArchivedFiles> copiesOf(const ArchivedFiles& files, const Copying& copying)
{
    const WordEraser eraser(copying);
    QHash<QString, const ArchivedFile*> lastNamed;
    for (const ArchivedFile& file : files)
        lastNamed[QDir::cleanPath(file.name)] = &file;
    ArchivedFiles copies;
    QSet<QString> names;
    for (const ArchivedFile& file : files) {
        if (lastNamed[QDir::cleanPath(file.name)] != &file || isFinderLeftover(file.bytes.left(kKiB))
            || file.name.startsWith("__MACOSX/"))
            continue;
        const auto copy = file.name.endsWith('/') ? FileCopy{.name = file.name}
                                                  : TRY(copying.member(file.name, file.bytes));
        if (!copy)
            continue;
        copies.push_back({eraser.erasedFrom(copy->name), copy->bytes, file.isExecutable});
        if (names.contains(copies.back().name))
            return damaged("Two of its members would have the same name.");
        names.insert(copies.back().name);
    }
    return copies.empty() ? damaged("Nothing would be left in it.") : Result<ArchivedFiles>(copies);
}

} // namespace

Result<QByteArray> copyZip(const Copying& copying, const Zip& zip)
{
    ArchivedFiles files;
    for (const Zip::Entry& entry : zip.entries()) {
        if (!entry.isLink)
            TRY(zip.read(entry,
                         copying.ledger.unpackingTo(files.emplace_back(ArchivedFile{entry.name}).bytes)));
    }
    std::vector<std::pair<QByteArray, QByteArray>> members;
    for (const ArchivedFile& file : TRY(copiesOf(files, copying)))
        members.emplace_back(file.name.toUtf8(), file.bytes);
    QByteArray bytes;
    TRY(writeZip(members, appendingTo(bytes)));
    return bytes;
}

Result<QByteArray> copyTar(const Copying& copying)
{
    return packAll(TRY(copiesOf(TRY(unpackAll(copying, ArchiveStream::Kind::Tar)), copying)), kTar);
}

Result<QByteArray> copyCompressed(const Copying& copying, const QString& type)
{
    const ArchivedFiles files = TRY(unpackAll(copying, ArchiveStream::Kind::Compressed));
    const QString name = nameOnceUnpacked(copying.file.name);
    const auto copy = files.empty() ? std::nullopt : TRY(copying.member(name, files.front().bytes));
    if (!copy || copy->name != name)
        return damaged("What is in it cannot be copied in its own format.");
    return packAll({{name, copy->bytes}}, type);
}

} // namespace countersign
