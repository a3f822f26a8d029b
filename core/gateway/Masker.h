#pragma once

#include "platform/File.h"

#include <memory>
#include <mutex>

namespace countersign {

/// Replaces secrets with as many asterisks, in a stream of any length.
class Masker {
public:
    /// Each is masked as it stands and in its usual encodings, with any of its characters escaped. JSON stays
    /// valid, since no escape is masked in part.
    explicit Masker(const QByteArrayList& secrets);

    QByteArray masked(QByteArray text) const;

    /// Passes on all but the last few bytes, in which a secret may have begun.
    Result<> add(QByteArrayView bytes, const ChunkSink& sink);
    Result<> finish(const ChunkSink& sink);

private:
    /// Looks in `plain`, so that masking one secret does not hide another that overlaps it. Says how many
    /// bytes come before any secret that may have begun and not ended.
    qsizetype blank(const QByteArray& plain, QByteArray& shown) const;

    struct Forms;
    std::shared_ptr<const Forms> m_forms;
    QByteArray m_plain;
    QByteArray m_shown;
};

/// Working out a secret's forms takes longer than masking a short answer, so the latest are kept. Safe on any
/// thread.
class Maskers {
public:
    Masker of(const QByteArrayList& secrets);

private:
    std::mutex m_mutex;
    QByteArrayList m_secrets;
    Masker m_latest{QByteArrayList()};
};

} // namespace countersign
