#pragma once

#include "platform/File.h"
#include "store/Reserve.h"

#include <QSet>

#include <memory>

namespace countersign {

/// Immutable files, named by their SHA-256. Safe on any thread.
class Blobs {
    struct Custody;
    struct Lease;

public:
    /// A blob being written. One that is dropped unfinished leaves nothing behind.
    class Draft {
    public:
        Draft(QString folder, QString path, File file, std::shared_ptr<Lease> lease);
        ~Draft();
        Q_DISABLE_COPY_MOVE(Draft)

        /// One that fails gives back the room that the draft took, and it can then never be finished.
        Result<> write(QByteArrayView bytes);
        const File& file() const { return m_file; }
        /// Makes it durable. Call this once.
        Result<Digest> finish();

    private:
        friend class Blobs;

        QString m_folder;
        QString m_path;
        File m_file;
        Hasher m_hasher;
        Result<> m_written;
        std::optional<Digest> m_stored;
        std::shared_ptr<Lease> m_lease;
    };

    /// Also clears away drafts that a crash left.
    static Result<Blobs> in(const QString& folder);

    /// Every write asks this too.
    Result<> checkRoom(qint64 bytes) const { return checkRoomForContent(m_folder, bytes); }
    Result<std::shared_ptr<Draft>> draft() const;
    /// One that holds a stored blob, with no copy made. Nothing more can be written to it.
    Result<std::shared_ptr<Draft>> draftOf(const Digest& digest) const;
    /// For the text of a record, in which the digest that was never set stands for nothing: that is what no
    /// bytes give. An artifact that may be empty needs a draft.
    Result<Digest> put(QByteArrayView bytes) const;
    Result<File> open(const Digest& digest) const;
    /// Zero if it is missing.
    qint64 sizeOf(const Digest& digest) const;
    /// For small blobs. The digest that was never set reads as empty.
    Result<QByteArray> read(const Digest& digest) const;

    /// What is stored through the copy is safe from erasure for as long as that, or any copy of it, lives:
    /// time in which to record it. A draft is otherwise safe only while it lives itself.
    Blobs leased() const;
    /// Nothing is erased while this lives.
    std::shared_ptr<void> freeze() const;

    /// Notes that no record may be using it. So does the end of a lease.
    void doubt(const Digest& digest) const;
    void doubtAllBut(const QSet<QString>& hexDigests) const;
    void eraseDoubted(const std::function<bool(const Digest&)>& isUsed) const;

private:
    explicit Blobs(QString folder);
    QString m_folder;
    std::shared_ptr<Custody> m_custody;
    std::shared_ptr<Lease> m_lease;
};

} // namespace countersign
