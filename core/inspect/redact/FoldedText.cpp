#include "inspect/redact/FoldedText.h"

#include <algorithm>

namespace countersign {

namespace {

/// Past a hyphen between two letters, and any line break after it, so that a word reads the same broken or
/// whole.
qsizetype endOfHyphen(const QString& text, qsizetype at)
{
    if (at == 0 || at == text.size() || !text[at - 1].isLetter()
        || (text[at] != u'-' && text[at] != u'\u2010' && text[at] != u'\u2011'))
        return at;
    qsizetype next = at + 1;
    while (next < text.size() && text[next].isSpace())
        ++next;
    return next < text.size() && text[next].isLetter() ? next : at;
}

} // namespace

FoldedText::FoldedText(const QString& text)
    : m_original(text)
{
    m_folded.reserve(text.size());
    m_origins.reserve(text.size());
    for (qsizetype at = 0; at < text.size();) {
        const qsizetype length = text[at].isHighSurrogate() && at + 1 < text.size() ? 2 : 1;
        const QStringView character = QStringView(text).sliced(at, length);
        if (const qsizetype next = endOfHyphen(text, at); next > at) {
            at = next;
            continue;
        }
        if (QStringView(text).sliced(at).startsWith(u"%20")) { // A space, in an address.
            add(u" ", at);
            at += 3;
            continue;
        }
        if (character[0].unicode() < 0x80)
            add(character, at);
        else if (QChar::category(character.toUcs4().front()) != QChar::Other_Format)
            add(character.toString().normalized(QString::NormalizationForm_KD), at);
        at += length;
    }
    if (m_folded.endsWith(' ')) {
        m_folded.chop(1);
        m_origins.pop_back();
    }
}

void FoldedText::add(QStringView character, qsizetype origin)
{
    for (QChar unit : character) {
        if (unit.isSpace() && (m_folded.isEmpty() || m_folded.endsWith(' ')))
            continue;
        if (unit.isSpace())
            unit = u' ';
        else if (unit == u'‘' || unit == u'’')
            unit = u'\'';
        else if (unit == u'“' || unit == u'”')
            unit = u'"';
        else if (unit.category() == QChar::Punctuation_Dash || unit == u'−')
            unit = u'-';
        m_folded += unit.toCaseFolded();
        m_origins.push_back(static_cast<qint32>(origin));
    }
}

/// Scripts without case, such as Chinese, may have no spaces between their words.
bool FoldedText::isBoundary(qsizetype at) const
{
    if (at == 0 || at == m_folded.size()
        || endOfHyphen(m_original, m_origins[at - 1] + 1) > m_origins[at - 1] + 1)
        return true;
    const auto isInWord = [](QChar c) { return c.isLower() || c.isMark(); };
    const QChar before = m_folded[at - 1];
    const QChar after = m_folded[at];
    return !(isInWord(before) && isInWord(after)) && !(before.isDigit() && after.isDigit());
}

std::vector<TextRange> FoldedText::find(const FoldedText& phrase) const
{
    return find(phrase, {0, phrase.m_original.size()});
}

std::vector<TextRange> FoldedText::find(const FoldedText& phrase, TextRange part) const
{
    const auto foldedAt = [&](qsizetype origin) {
        return std::ranges::lower_bound(phrase.m_origins, origin) - phrase.m_origins.begin();
    };
    const qsizetype first = foldedAt(part.begin);
    const qsizetype last = foldedAt(part.end) - 1;
    std::vector<TextRange> found;
    if (last < first)
        return found;
    for (qsizetype at = 0; (at = m_folded.indexOf(phrase.m_folded, at)) >= 0;) {
        if (!isBoundary(at) || !isBoundary(at + phrase.m_folded.size())) {
            ++at;
            continue;
        }
        const qsizetype end = m_origins[at + last];
        found.push_back({m_origins[at + first],
                         std::min(end + (m_original[end].isHighSurrogate() ? 2 : 1), m_original.size())});
        at += phrase.m_folded.size();
    }
    return found;
}

} // namespace countersign
