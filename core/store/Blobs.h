#pragma once

#include "base/File.h"

#include <memory>

namespace countersign {

/// Immutable files, named by their SHA-256. Safe on any thread.
class Blobs {
public:
    /// A blob being written. One that is dropped unfinished leaves nothing behind.
    class Draft {
    public:
        Draft(QString folder, QString path, File file);
        ~Draft();
        Q_DISABLE_COPY_MOVE(Draft)

        Result<> write(QByteArrayView bytes);
        const File& file() const { return m_file; }
        /// Makes it durable. Call this once.
        Result<Digest> finish();

    private:
        QString m_folder;
        QString m_path;
        File m_file;
        Hasher m_hasher;
    };

    /// Also clears away drafts that a crash left.
    static Result<Blobs> in(const QString& folder);

    Result<std::shared_ptr<Draft>> draft() const;
    Result<Digest> put(QByteArrayView bytes) const;
    Result<File> open(const Digest& digest) const;
    Result<> remove(const Digest& digest) const;
    /// For small blobs. The digest that was never set reads as empty.
    Result<QByteArray> read(const Digest& digest) const;

private:
    explicit Blobs(QString folder);
    QString m_folder;
};

} // namespace countersign
