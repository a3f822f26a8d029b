#pragma once

#include "support/Suite.h"

#include <QProcess>
#include <QTemporaryDir>

namespace countersign::test {

/// Gives this program mounts of its own, which end with it. That takes root.
bool enterOwnMounts();

#define NEEDS_OWN_MOUNTS()                                                                                   \
    if (!enterOwnMounts())                                                                                   \
    QSKIP("This mounts file systems, which takes root.")

/// A real file system of 96 MB: "tmpfs" or "ext4". Temporary folders are made on it while this lives.
class SmallDisk {
public:
    explicit SmallDisk(const QString& kind);
    ~SmallDisk();
    Q_DISABLE_COPY_MOVE(SmallDisk)

    /// A path that is not on it.
    QString elsewhere(const QString& name) const { return m_folder.filePath(name); }
    qint64 freeBytes() const;
    /// Takes every block that is left, as another program might.
    void fill() const;
    void makeRoom() const;

private:
    QString mountPoint() const { return m_folder.filePath("disk"); }

    QTemporaryDir m_folder;
    QByteArray m_usualTemporary = qgetenv("TMPDIR");
};

/// A folder behind a server, as a network share is. The server is bindfs.
class Share {
public:
    static constexpr const char* kServer = "/usr/bin/bindfs";

    Share();
    ~Share();
    Q_DISABLE_COPY_MOVE(Share)

    QString path() const { return m_folder.filePath("share"); }
    /// The same files, on the server's own disk.
    QString behind() const { return m_folder.filePath("behind"); }
    void setAnswering(bool isAnswering) const;

private:
    QTemporaryDir m_folder;
    QProcess m_server;
};

} // namespace countersign::test
