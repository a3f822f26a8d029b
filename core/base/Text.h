#pragma once

#include "base/Result.h"

namespace countersign {

/// Untrusted text on one line, with control, direction and invisible characters spelled out as ⟨U+202E⟩.
QString visible(QStringView text);

/// The same, but line breaks and tabs keep their meaning.
QString visibleLines(const QString& text);

/// With its first letter in upper case.
QString capitalised(const QString& text);

/// What two spellings of a column's name have in common: case, spaces and underscores do not count.
QString headerKey(const QString& header);

/// The candidate that `word` is most likely a slip for.
QString nearest(const QString& word, const QStringList& candidates);

/// Decodes a small file that a person saved (UTF-8, UTF-16 with a byte-order mark, or Windows-1252), and
/// turns every kind of line ending into LF.
QString decodeSavedText(const QByteArray& bytes);

} // namespace countersign
