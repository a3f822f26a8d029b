#pragma once

#include "inspect/ReaderContext.h"

#include <QHash>

#include <memory>

struct zip;

namespace countersign {

/// How much a file of this size may come to, unpacked.
qint64 roomToUnpack(qint64 size);
[[nodiscard]] Failure expandsTooFar();

/// A zip file, held in memory, whose members are inflated as streams.
class Zip {
public:
    struct Entry {
        QString name;
        quint64 index = 0;
        qint64 size = 0;
        bool isLink = false;

        bool isFolder() const { return name.endsWith('/') && size == 0; }
    };

    /// Fails with LimitOutput where its directory already shows it to be past a limit.
    static Result<Zip> open(const Source& source);

    const std::vector<Entry>& entries() const { return m_entries; }
    /// In order of name, without folders.
    QStringList names() const;
    /// Case does not matter, as in Office's packages.
    bool has(const QString& name) const { return m_positions.contains(name.toLower()); }
    qint64 sizeOf(const QString& name) const;
    /// A package in which two parts have one name is refused, as programs may differ on which they open.
    Result<> checkNamesAreDistinct() const;

    /// The sink ends the reading early by failing with Cancelled, which is then no error.
    Result<> read(const Entry& member, const ChunkSink& sink) const;
    Result<> read(const QString& name, const ChunkSink& sink) const;
    Result<QByteArray> readAll(const QString& name, qint64 maxBytes) const;
    ReaderContext::Unpack unpacker(const QString& name) const;
    /// A large member that can be read from any place and any thread, without being held unpacked. Nothing if
    /// it is small or is not plainly deflated: `read` then serves, or says what is wrong.
    std::optional<Source> largeMember(const QString& name) const;

    /// Reports its comment, and bytes that belong to no member: before, between or after them.
    void checkContainer(ReaderContext& context) const;

private:
    Zip() = default;
    Result<> listMembers();
    bool hasStrayBytes(qsizetype commentBytes) const;

    QByteArray m_bytes;
    std::shared_ptr<zip> m_archive;
    std::vector<Entry> m_entries;
    QHash<QString, size_t> m_positions;
};

/// Writes a zip file. A member called "mimetype" is left uncompressed, as OpenDocument asks.
Result<> writeZip(const std::vector<std::pair<QByteArray, QByteArray>>& members, const ChunkSink& sink);

} // namespace countersign
