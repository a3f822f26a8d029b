#include "policy/Title.h"

namespace countersign {

QString asTitle(const QString& text)
{
    // A NUL would end it early in the store's searches.
    QString line = QString(text).replace(QChar(0), ' ').simplified();
    if (line.size() <= kMaxTitleChars)
        return line;
    line.truncate(kMaxTitleChars - 1);
    if (line.back().isHighSurrogate())
        line.chop(1);
    return line.trimmed() + u'…';
}

QString usualTitle(const Policy& policy)
{
    QString sentence = policy.result.simplified().section(". ", 0, 0);
    if (sentence.endsWith('.'))
        sentence.chop(1);
    return asTitle(sentence.isEmpty() ? policy.name : sentence);
}

QString titleFrom(const QStringList& choices, const Policy& policy)
{
    for (const QString& choice : choices) {
        if (QString title = asTitle(choice); !title.isEmpty())
            return title;
    }
    return usualTitle(policy);
}

} // namespace countersign
