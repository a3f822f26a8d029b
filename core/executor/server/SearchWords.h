#pragma once

#include "base/Result.h"

#include <QStringList>

namespace countersign {

/// A word of a search. One such as `from:agent` has a key and a value.
struct SearchWord {
    QString word;
    QString key;
    QString value;
};

inline Result<std::vector<SearchWord>> searchWordsOf(const QString& search)
{
    constexpr qsizetype kMaxSearchChars = 500;
    constexpr qsizetype kMaxSearchWords = 12;
    const QStringList words = search.simplified().split(' ', Qt::SkipEmptyParts);
    if (words.size() > kMaxSearchWords || search.size() > kMaxSearchChars)
        return fail(ErrorCode::Usage, QString("A search can have %1 words and %2 characters at most.")
                                          .arg(kMaxSearchWords)
                                          .arg(kMaxSearchChars));
    std::vector<SearchWord> parts;
    parts.reserve(words.size());
    for (const QString& word : words)
        parts.push_back(
            {word, word.contains(':') ? word.section(':', 0, 0).toLower() : QString(), word.section(':', 1)});
    return parts;
}

} // namespace countersign
