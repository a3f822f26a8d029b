#pragma once

#include "platform/File.h"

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

    QByteArrayList m_forms;
    qsizetype m_longest = 0;
    QByteArrayList m_unescapedForms;
    qsizetype m_longestUnescaped = 0;
    bool m_hasQuotesOrLines = false;
    QByteArray m_plain;
    QByteArray m_shown;
};

} // namespace countersign
