#include "inspect/office/Zip.h"

#include "base/Limits.h"
#include "base/Units.h"

#include <QtEndian>

#include <zip.h>

namespace countersign {
namespace {

constexpr qint64 kMaxZipBytes = 512 * kMiB;
constexpr qint64 kMaxZipMembers = 10'000;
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

Result<Zip> Zip::open(const Source& source)
{
    if (source.size > kMaxZipBytes)
        return fail(ErrorCode::LimitOutput,
                    QString("A zip container can be %1 at most.").arg(describeSize(kMaxZipBytes)));
    Zip opened;
    opened.m_bytes.reserve(source.size);
    for (qint64 offset = 0; offset < source.size; offset += kChunkBytes)
        opened.m_bytes += TRY(source.read(offset, kChunkBytes));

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
    if (count > kMaxZipMembers)
        return fail(ErrorCode::LimitOutput,
                    QString("It has more than the limit of %1.").arg(counted(kMaxZipMembers, "part")));
    quint64 room = std::min(kMaxFileBytes, kFreeExpansionBytes + kMaxExpansion * m_bytes.size());
    for (qint64 index = 0; index < count; ++index) {
        zip_stat_t member;
        if (zip_stat_index(m_archive.get(), index, 0, &member) != 0)
            return zipDamaged(zip_strerror(m_archive.get()));
        if (member.size > room)
            return fail(ErrorCode::LimitOutput, "It would expand to more than the limit for its size.");
        room -= member.size;
        const QString name = QString::fromUtf8(member.name).replace('\\', '/');
        if (has(name))
            return zipDamaged("two parts have one name, so programs may differ on which they open");
        if (!name.endsWith('/') || member.size > 0)
            m_members[name.toLower()] = {name, member.index, static_cast<qint64>(member.size)};
    }
    return {};
}

QStringList Zip::names() const
{
    QStringList all;
    for (const Member& member : m_members)
        all.append(member.name);
    return all;
}

Result<> Zip::read(const QString& name, const ChunkSink& sink) const
{
    if (!has(name))
        return zipDamaged("a part that it refers to is missing");
    const Member member = m_members[name.toLower()];
    const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(
        zip_fopen_index(m_archive.get(), member.index, 0), zip_fclose);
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

/// libzip follows the directory, and so never notices what the directory leaves out. This walks the file.
bool Zip::hasStrayBytes() const
{
    const auto isAt = [this](qsizetype at, const char* signature) { return m_bytes.mid(at, 4) == signature; };
    const auto shortAt
        = [this](qsizetype at) -> qsizetype { return qFromLittleEndian<quint16>(m_bytes.constData() + at); };
    qsizetype at = 0;
    qsizetype directoryRoom = kEndRecordBytes + kZip64EndBytes;
    qint64 members = 0;
    for (; isAt(at, "PK\3\4") && at + kLocalHeaderBytes <= m_bytes.size(); ++members) {
        const bool hasDescriptor = (shortAt(at + 6) & 8) != 0;
        const QByteArray name = m_bytes.mid(at + kLocalHeaderBytes, shortAt(at + 26));
        const QByteArray extra = m_bytes.mid(at + kLocalHeaderBytes + name.size(), shortAt(at + 28));
        zip_stat_t member;
        // Excel pads some of these fields with zeros.
        if (zip_stat(m_archive.get(), name.constData(), ZIP_FL_ENC_RAW, &member) != 0
            || member.comp_size > quint64{kMaxZipBytes}
            || extra.size() - extra.count('\0') > kUsualExtraBytes)
            return true;
        at += kLocalHeaderBytes + name.size() + extra.size() + static_cast<qsizetype>(member.comp_size);
        for (const qsizetype descriptorBytes : {12, 16, 20, 24}) {
            if (hasDescriptor
                && (isAt(at + descriptorBytes, "PK\3\4") || isAt(at + descriptorBytes, "PK\1\2"))) {
                at += descriptorBytes;
                break;
            }
        }
        directoryRoom += kCentralHeaderBytes + name.size() + kUsualExtraBytes;
    }
    return members != zip_get_num_entries(m_archive.get(), 0) || !isAt(at, "PK\1\2")
           || m_bytes.size() - at > directoryRoom || !isAt(m_bytes.size() - kEndRecordBytes, "PK\5\6");
}

} // namespace countersign
