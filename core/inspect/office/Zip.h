#pragma once

#include "base/File.h"
#include "inspect/Source.h"

#include <QMap>

#include <memory>

struct zip;

namespace countersign {

/// A zip file, held in memory, whose members are inflated as streams.
class Zip {
public:
    /// Fails with LimitOutput where its directory already shows it to be past a limit.
    static Result<Zip> open(const Source& source);

    /// Without folders.
    QStringList names() const;
    /// Case does not matter, as in Office's packages.
    bool has(const QString& name) const { return m_members.contains(name.toLower()); }
    qint64 sizeOf(const QString& name) const { return m_members.value(name.toLower()).size; }
    /// The sink ends the reading early by failing with Cancelled, which is then no error.
    Result<> read(const QString& name, const ChunkSink& sink) const;

    /// Whether there are bytes that belong to no member: before, between or after them, or in comments.
    bool hasStrayBytes() const;

private:
    struct Member {
        QString name;
        quint64 index = 0;
        qint64 size = 0;
    };

    Zip() = default;
    Result<> listMembers();

    QByteArray m_bytes;
    std::shared_ptr<zip> m_archive;
    QMap<QString, Member> m_members;
};

} // namespace countersign
