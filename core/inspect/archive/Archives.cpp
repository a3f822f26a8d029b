#include "inspect/archive/Archives.h"

#include "base/Units.h"
#include "inspect/PropertyList.h"
#include "inspect/archive/ArchiveStream.h"

#include <QDir>
#include <QRegularExpression>
#include <QSet>

namespace countersign {
namespace {

/// What an archive's listing must answer for, whatever its members hold.
class Listing {
public:
    enum class Kind : std::uint8_t { File, Folder, Other };

    explicit Listing(ReaderContext& context)
        : m_context(context)
    {
    }

    Result<> add(const QString& name, Kind kind, const ReaderContext::Unpack& unpack)
    {
        static const QRegularExpression escapes(R"(\A([/\\]|[A-Za-z]:)|(\A|[/\\])\.\.([/\\]|\z))");
        if (++m_count > 2 * kMaxMembers)
            return pastLimit(counted(2 * kMaxMembers, "file") + " and folders");
        const Finding place{.where = QString("member \"%1\"").arg(name.right(Member::kMaxNameChars))};
        m_context.checkCharacters(name.toStdString(), fixedAt(place));
        if (name.contains(escapes))
            m_context.report("uninspected.damaged",
                             place.saying("Unpacking would write this outside the folder that was chosen."));
        if (kind == Kind::Other)
            m_context.report("uninspected.unsupported",
                             place.saying("This is a link or a device. Unpacked, it could stand for any file "
                                          "on the receiver's machine."));
        if (kind != Kind::File) {
            m_context.leaks.search(name.toStdString(), fixedAt(place));
            return {};
        }
        const QString path = QDir::cleanPath(name); // "./a" is unpacked over "a".
        if (m_names.contains(path))
            m_context.report("hidden.attachment",
                             place.saying("Two members have this name, and unpacking shows only one."));
        m_names.insert(path);
        return m_context.addMember(name, Inclusion::Archived, unpack);
    }

private:
    ReaderContext& m_context;
    QSet<QString> m_names;
    qint64 m_count = 0;
};

/// Archives are padded with zeros. Anything else there is unpacked by nothing.
Result<> checkRemainder(ReaderContext& context, qint64 offset)
{
    for (bool isReported = false; offset < context.file.size; offset += kChunkBytes) {
        const QByteArray rest = TRY(context.file.read(offset, kChunkBytes));
        if (rest.count('\0') == rest.size())
            continue;
        const Finding place{.where = "after its end"};
        if (!std::exchange(isReported, true))
            context.report("hidden.attachment", place.saying("It has bytes that belong to no member."));
        context.leaks.searchBinary(viewOf(rest), fixedAt(place));
    }
    return {};
}

/// Every tar names the accounts that own its files. Extended attributes can say where a file came from.
void addProperties(archive_entry* entry, PropertyList& properties)
{
    for (const QString owner : {archive_entry_uname(entry), archive_entry_gname(entry)}) {
        if (!owner.isEmpty())
            properties.add("Owner", owner, PropertyList::Kind::Routine);
    }
    const char* name = nullptr;
    const void* value = nullptr;
    size_t size = 0;
    for (archive_entry_xattr_reset(entry);
         archive_entry_xattr_next(entry, &name, &value, &size) == ARCHIVE_OK;) {
        const bool isOfSystem = QStringList{"com.apple.provenance", "security.selinux"}.contains(name);
        properties.add(name, toQString({static_cast<const char*>(value), size}),
                       PropertyList::routineIf(isOfSystem));
    }
}

} // namespace

Result<> readZipArchive(const Zip& zip, ReaderContext& context)
{
    using enum Listing::Kind;
    zip.checkContainer(context);
    Listing listing(context);
    for (const Zip::Entry& entry : zip.entries()) {
        TRY(context.step("Checking its members", static_cast<qint64>(entry.index),
                         std::ssize(zip.entries())));
        TRY(listing.add(entry.name,
                        entry.isLink       ? Other
                        : entry.isFolder() ? Folder
                                           : File,
                        [&](const ChunkSink& sink) { return zip.read(entry, sink); }));
    }
    return {};
}

Result<> readTar(ReaderContext& context)
{
    using enum Listing::Kind;
    ArchiveStream stream(context.file);
    TRY(stream.open(ArchiveStream::Kind::Tar));

    Listing listing(context);
    PropertyList properties;
    const auto search = [&](const QByteArray& bytes) {
        context.leaks.searchBinary(viewOf(bytes), [] { return Finding{.where = "its listing"}; });
    };
    while (archive_entry* entry = TRY(stream.next())) {
        TRY(context.step("Checking its members", stream.consumed(), context.file.size));
        // The headers as they stand, since libarchive drops the fields that it does not know.
        const qint64 header = stream.startOfHeader();
        if (stream.consumed() - header > kChunkBytes)
            return pastLimit(describeSize(kChunkBytes) + " of properties for one member");
        search(TRY(context.file.read(header, stream.consumed() - header)));
        addProperties(entry, properties);
        const mode_t type = fileTypeOf(entry);
        TRY(listing.add(QString::fromUtf8(archive_entry_pathname(entry)),
                        type == AE_IFREG   ? File
                        : type == AE_IFDIR ? Folder
                                           : Other,
                        [&](const ChunkSink& sink) { return stream.unpack(sink); }));
    }
    properties.report(context, {.where = "its listing"}, "It records its files' owners or other properties.");
    return checkRemainder(context, stream.consumed());
}

Result<> readCompressed(ReaderContext& context)
{
    ArchiveStream stream(context.file);
    TRY(stream.open(ArchiveStream::Kind::Compressed));
    // gzip keeps a name and a comment there.
    context.leaks.searchBinary(viewOf(TRY(context.file.read(0, kChunkBytes))),
                               [] { return Finding{.where = "its header"}; });

    const bool isEmpty = !TRY(stream.next());
    bool isWhole = isEmpty;
    TRY(context.addMember(nameOnceUnpacked(context.file.name), context.inclusion, [&](const ChunkSink& sink) {
        return isEmpty ? Result<>() : stream.unpack(sink).map([&] { isWhole = true; });
    }));
    return isWhole ? checkRemainder(context, stream.consumed()) : Result<>();
}

} // namespace countersign
