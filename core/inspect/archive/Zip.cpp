#include "inspect/archive/Zip.h"

#include "base/Limits.h"
#include "base/Units.h"
#include "inspect/PropertyList.h"
#include "inspect/archive/DeflatedSource.h"

#include <QRegularExpression>
#include <QtEndian>

#include <sys/stat.h>
#include <zip.h>

namespace countersign {
namespace {

constexpr qint64 kMaxExpansion = 200; // Spreadsheets' own files reach about 30.
constexpr qint64 kFreeExpansionBytes = 64 * kMiB;

constexpr qsizetype kLocalHeaderBytes = 30;
constexpr qsizetype kCentralHeaderBytes = 46;
constexpr qsizetype kEndRecordBytes = 22;
constexpr qsizetype kZip64EndBytes = 76;
constexpr qsizetype kUsualExtraBytes = 64; // Times, owners and 64-bit sizes.

Failure zipDamaged(const char* cause)
{
    return fail(ErrorCode::InputInvalid,
                QString("Its zip container is damaged or cut short: %1.").arg(cause));
}

} // namespace

qint64 roomToUnpack(qint64 size)
{
    return std::min(2 * kMaxFileBytes, kFreeExpansionBytes + kMaxExpansion * size);
}

Failure expandsTooFar()
{
    return fail(ErrorCode::LimitOutput, "It would expand to more than the limit for its size.");
}

Result<Zip> Zip::open(const Source& source)
{
    Zip opened;
    opened.m_bytes = TRY(source.readAll(kMaxHeldBytes));

    zip_error_t error;
    zip_error_init(&error);
    zip_source_t* buffer
        = zip_source_buffer_create(opened.m_bytes.constData(), opened.m_bytes.size(), 0, &error);
    zip_t* archive = buffer ? zip_open_from_source(buffer, ZIP_RDONLY, &error) : nullptr;
    if (!archive) {
        zip_source_free(buffer);
        const Failure failure = zipDamaged(zip_error_strerror(&error));
        zip_error_fini(&error);
        return failure;
    }
    opened.m_archive.reset(archive, zip_discard);
    TRY(opened.listMembers());
    return opened;
}

Result<> Zip::listMembers()
{
    const qint64 count = zip_get_num_entries(m_archive.get(), 0);
    if (count > 2 * kMaxMembers)
        return pastLimit(counted(2 * kMaxMembers, "file") + " and folders");
    quint64 room = roomToUnpack(m_bytes.size());
    for (qint64 index = 0; index < count; ++index) {
        zip_stat_t member;
        if (zip_stat_index(m_archive.get(), index, 0, &member) != 0)
            return zipDamaged(zip_strerror(m_archive.get()));
        if (member.size > room)
            return expandsTooFar();
        room -= member.size;
        zip_uint8_t system = 0;
        zip_uint32_t attributes = 0;
        zip_file_get_external_attributes(m_archive.get(), index, 0, &system, &attributes);
        const Entry entry{QString::fromUtf8(member.name).replace('\\', '/'), member.index,
                          static_cast<qint64>(member.size),
                          system == ZIP_OPSYS_UNIX && S_ISLNK(attributes >> 16)};
        if (!entry.isFolder())
            m_positions[entry.name.toLower()] = m_entries.size();
        m_entries.push_back(entry);
    }
    return {};
}

QStringList Zip::names() const
{
    QStringList all;
    for (const Entry& entry : m_entries) {
        if (!entry.isFolder())
            all.append(entry.name);
    }
    all.sort(Qt::CaseInsensitive);
    return all;
}

qint64 Zip::sizeOf(const QString& name) const
{
    return has(name) ? m_entries[m_positions[name.toLower()]].size : 0;
}

Result<> Zip::checkNamesAreDistinct() const
{
    if (names().size() != m_positions.size())
        return zipDamaged("two parts have one name, so programs may differ on which they open");
    return {};
}

Result<> Zip::read(const QString& name, const ChunkSink& sink) const
{
    if (!has(name))
        return zipDamaged("a part that it refers to is missing");
    return read(m_entries[m_positions[name.toLower()]], sink);
}

Result<QByteArray> Zip::readAll(const QString& name, qint64 maxBytes) const
{
    if (sizeOf(name) > maxBytes)
        return pastLimit(describeSize(maxBytes) + ", once unpacked");
    QByteArray bytes;
    bytes.reserve(sizeOf(name));
    TRY(read(name, appendingTo(bytes)));
    return bytes;
}

ReaderContext::Unpack Zip::unpacker(const QString& name) const
{
    return [this, name](const ChunkSink& sink) { return read(name, sink); };
}

std::optional<Source> Zip::largeMember(const QString& name) const
{
    const qint64 size = sizeOf(name);
    zip_stat_t member;
    if (size <= kChunkBytes
        || zip_stat_index(m_archive.get(), m_entries[m_positions[name.toLower()]].index, 0, &member) != 0
        || member.comp_method != ZIP_CM_DEFLATE || member.encryption_method != ZIP_EM_NONE
        || std::cmp_greater(member.comp_size, m_bytes.size()))
        return std::nullopt;

    const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(
        zip_fopen_index(m_archive.get(), member.index, ZIP_FL_COMPRESSED), zip_fclose);
    QByteArray deflated(static_cast<qsizetype>(member.comp_size), Qt::Uninitialized);
    if (!file || zip_fread(file.get(), deflated.data(), member.comp_size) != deflated.size())
        return std::nullopt;
    return deflatedSource(name, deflated, size, member.crc);
}

Result<> Zip::read(const Entry& member, const ChunkSink& sink) const
{
    const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(
        zip_fopen_index(m_archive.get(), member.index, 0), zip_fclose);
    if (!file && zip_error_code_zip(zip_get_error(m_archive.get())) == ZIP_ER_NOPASSWD)
        return encrypted();
    if (!file)
        return zipDamaged(zip_strerror(m_archive.get()));
    QByteArray buffer(64 * kKiB, Qt::Uninitialized);
    for (qint64 total = 0;;) {
        const qint64 got = zip_fread(file.get(), buffer.data(), buffer.size());
        if (got < 0)
            return zipDamaged(zip_file_strerror(file.get()));
        if (got == 0)
            return {};
        total += got;
        if (total > member.size)
            return zipDamaged("a part is larger than it claims");
        if (auto taken = sink({buffer.constData(), got}); !taken)
            return taken.error().code == ErrorCode::Cancelled ? Result<>() : taken;
    }
}

void Zip::checkContainer(ReaderContext& context) const
{
    int length = 0;
    const char* text = zip_get_archive_comment(m_archive.get(), &length, ZIP_FL_ENC_RAW);
    const QByteArray comment(text, length);
    const Finding place{.where = "its zip container"};
    if (!comment.isEmpty()) {
        static const QRegularExpression commit(R"(\A[0-9a-f]{40}\z)"); // As Git writes it.
        const QString words = QString::fromUtf8(comment);
        PropertyList properties;
        properties.add({}, words,
                       PropertyList::routineIf(isProgramsSignature(words) || words.contains(commit)));
        properties.report(context, place, "It has a comment.");
        context.checkCharacters(viewOf(comment), fixedAt(place));
        context.leaks.search(viewOf(comment), fixedAt(place));
    }
    if (context.needsFindings() && (comment.size() > kKiB || hasStrayBytes(comment.size()))) {
        context.report("hidden.attachment", place.saying("It has bytes that belong to none of its parts."));
        context.leaks.searchBinary(viewOf(m_bytes), fixedAt(place));
    }
}

/// libzip follows the directory, and so never notices what the directory leaves out. This walks the file.
bool Zip::hasStrayBytes(qsizetype commentBytes) const
{
    const auto isAt = [this](qsizetype at, const char* signature) { return m_bytes.mid(at, 4) == signature; };
    const auto shortAt
        = [this](qsizetype at) -> qsizetype { return qFromLittleEndian<quint16>(m_bytes.constData() + at); };
    qsizetype at = 0;
    qsizetype directoryRoom = kEndRecordBytes + kZip64EndBytes + commentBytes;
    qint64 members = 0;
    for (; isAt(at, "PK\3\4") && at + kLocalHeaderBytes <= m_bytes.size(); ++members) {
        const bool hasDescriptor = (shortAt(at + 6) & 8) != 0;
        const QByteArray name = m_bytes.mid(at + kLocalHeaderBytes, shortAt(at + 26));
        const QByteArray extra = m_bytes.mid(at + kLocalHeaderBytes + name.size(), shortAt(at + 28));
        zip_stat_t member;
        // Excel pads some of these fields with zeros.
        if (zip_stat(m_archive.get(), name.constData(), ZIP_FL_ENC_RAW, &member) != 0
            || member.comp_size > quint64{kMaxHeldBytes}
            || extra.size() - extra.count('\0') > kUsualExtraBytes + name.size())
            return true;
        at += kLocalHeaderBytes + name.size() + extra.size() + static_cast<qsizetype>(member.comp_size);
        for (const qsizetype descriptorBytes : {12, 16, 20, 24}) {
            if (hasDescriptor
                && (isAt(at + descriptorBytes, "PK\3\4") || isAt(at + descriptorBytes, "PK\1\2"))) {
                at += descriptorBytes;
                break;
            }
        }
        // A name that is not ASCII may be given twice, in two encodings.
        const bool isAscii = std::ranges::all_of(name, [](unsigned char c) { return c < 0x80; });
        directoryRoom += kCentralHeaderBytes + (isAscii ? 1 : 3) * name.size() + kUsualExtraBytes;
    }
    return members != std::ssize(m_entries) || !isAt(at, members > 0 ? "PK\1\2" : "PK\5\6")
           || m_bytes.size() - at > directoryRoom
           || !isAt(m_bytes.size() - commentBytes - kEndRecordBytes, "PK\5\6");
}

Result<> writeZip(const std::vector<std::pair<QByteArray, QByteArray>>& members, const ChunkSink& sink)
{
    constexpr time_t kFixedTime = 946'728'000; // So that the same members give the same bytes.
    constexpr int kDeflateLevel = 6;
    const Failure failed = fail(ErrorCode::Internal, "The copy could not be packed.");
    const std::unique_ptr<zip_source_t, void (*)(zip_source_t*)> out(
        zip_source_buffer_create(nullptr, 0, 0, nullptr), zip_source_free);
    std::unique_ptr<zip_t, void (*)(zip_t*)> archive(zip_open_from_source(out.get(), ZIP_TRUNCATE, nullptr),
                                                     zip_discard);
    if (!archive)
        return failed;
    zip_source_keep(out.get()); // The archive lets go of it once, and so do we.
    for (const auto& [name, bytes] : members) {
        zip_source_t* content = zip_source_buffer(archive.get(), bytes.constData(), bytes.size(), 0);
        const qint64 index = zip_file_add(archive.get(), name.constData(), content, 0);
        if (index < 0)
            return failed;
        zip_set_file_compression(archive.get(), index, name == "mimetype" ? ZIP_CM_STORE : ZIP_CM_DEFLATE,
                                 name == "mimetype" ? 0 : kDeflateLevel);
        zip_file_set_mtime(archive.get(), index, kFixedTime, 0);
    }
    if (zip_close(archive.get()) != 0)
        return failed;
    std::ignore = archive.release(); // Closing has freed it.
    if (zip_source_open(out.get()) != 0)
        return failed;
    for (QByteArray buffer(kChunkBytes, Qt::Uninitialized);;) {
        const qint64 got = zip_source_read(out.get(), buffer.data(), buffer.size());
        if (got <= 0)
            return got == 0 ? Result<>() : failed;
        TRY(sink({buffer.constData(), got}));
    }
}

} // namespace countersign
