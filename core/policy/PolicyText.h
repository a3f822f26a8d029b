#pragma once

#include "base/Result.h"
#include "policy/TomlSpans.h"

#include <optional>

namespace countersign {

/// A policy's TOML, in which one value can be changed while all else, comments too, stays as it was written.
/// It need not be a valid policy.
class PolicyText {
public:
    /// Nothing, unless the text is TOML.
    static std::optional<PolicyText> of(const QString& text);

    const QString& text() const { return m_text; }
    /// Undefined if it is left out.
    QJsonValue value(const QStringList& path) const;
    /// The keys of a table, as they are first written.
    QStringList keysOf(const QStringList& path) const;
    /// The line, from 1, of the key or of the nearest thing that holds it. 0 if there is none.
    qint64 lineOf(QStringList path) const;

    /// An undefined value removes the key. The result is read back, so an edit is right or is refused.
    Result<PolicyText> with(const QStringList& path, const QJsonValue& wanted) const;

private:
    PolicyText() = default;

    QString without(const QStringList& path, bool keepsComments) const;
    QString adding(const QStringList& path, const QJsonValue& wanted) const;

    QString m_text;
    QJsonObject m_root;
    std::vector<TomlPiece> m_pieces;
};

} // namespace countersign
