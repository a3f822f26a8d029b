#include "gateway/Masker.h"

#include "secrets/SecretForms.h"
#include "secrets/SecretParts.h"
#include "secrets/Unescaped.h"

#include <algorithm>
#include <cctype>
#include <cstring>

namespace countersign {

namespace {

constexpr qsizetype kShortestEncoded = 8; // A shorter run would turn up by chance.
constexpr qsizetype kLongestEscapeBytes = 32;

void forEachPlaceOf(const QByteArrayList& forms, const QByteArray& text,
                    const std::function<void(qsizetype begin, qsizetype end)>& take)
{
    for (const QByteArray& form : forms) {
        for (const char* from = text.cbegin();; ++from) {
            from
                = static_cast<const char*>(::memmem(from, text.cend() - from, form.constData(), form.size()));
            if (!from)
                break;
            take(from - text.cbegin(), from - text.cbegin() + form.size());
        }
    }
}

/// Leaving out hex, UTF-16 and most base64 keeps the second search short.
bool invitesEscapes(const QByteArray& form)
{
    return !form.contains('\0')
           && std::ranges::any_of(form, [](unsigned char c) { return !std::isalnum(c); });
}

bool hasQuotesOrLines(const QByteArray& part)
{
    return std::ranges::any_of(part, [](unsigned char c) { return c < ' ' || c == '"' || c == '\\'; });
}

} // namespace

Masker::Masker(const QByteArrayList& secrets)
{
    for (const QByteArray& secret : secrets) {
        const QByteArrayList parts = partsOfSecret(secret);
        m_hasQuotesOrLines = m_hasQuotesOrLines || std::ranges::any_of(parts, hasQuotesOrLines);
        for (QByteArray form : formsOfSecret(secret)) {
            if (form.isEmpty() || (form != secret && form.size() < kShortestEncoded))
                continue;
            if (const QByteArray bare = Unescaped(form).text();
                (parts.contains(form) || invitesEscapes(form)) && !m_unescapedForms.contains(bare)
                && bare.size() >= std::min(form.size(), kShortestEncoded)) {
                m_unescapedForms.append(bare);
                m_longestUnescaped = std::max(m_longestUnescaped, bare.size());
            }
            while (form.size() > 1 && form.endsWith('\\')) // It could be half of an escape.
                form.chop(1);
            m_forms.append(form);
            m_longest = std::max(m_longest, form.size());
        }
    }
}

qsizetype Masker::blank(const QByteArray& plain, QByteArray& shown) const
{
    if (m_forms.isEmpty())
        return plain.size();
    const auto hide = [&](qsizetype begin, qsizetype end) {
        while (begin > 0 && plain[begin - 1] == '\\') // It would be left to escape an asterisk.
            --begin;
        std::fill_n(shown.begin() + begin, end - begin, '*');
    };
    forEachPlaceOf(m_forms, plain, hide);
    using enum Unescaped::QuotesAndLines;
    const Unescaped bare(plain, m_hasQuotesOrLines ? Undone : Left);
    if (bare.differs()) {
        forEachPlaceOf(m_unescapedForms, bare.text(), [&](qsizetype begin, qsizetype end) {
            hide(bare.writtenLengthOf(begin), bare.writtenLengthOf(end));
        });
    }
    const qsizetype open = m_longestUnescaped + kLongestEscapeBytes;
    // Endless backslashes must not hold everything back.
    const qsizetype settled
        = std::max(bare.writtenLengthOf(std::max<qsizetype>(bare.text().size() - open, 0)),
                   plain.size() - open * kLongestEscapeBytes);
    return std::max<qsizetype>(std::min(settled, plain.size() - m_longest), 0);
}

QByteArray Masker::masked(QByteArray text) const
{
    blank(QByteArray(text), text);
    return text;
}

Result<> Masker::add(QByteArrayView bytes, const ChunkSink& sink)
{
    if (m_forms.isEmpty())
        return sink(bytes);
    const qsizetype settled = blank(m_plain.append(bytes), m_shown.append(bytes));
    TRY(sink(QByteArrayView(m_shown).first(settled)));
    m_plain.remove(0, settled);
    m_shown.remove(0, settled);
    return {};
}

Result<> Masker::finish(const ChunkSink& sink)
{
    m_plain.clear();
    return sink(std::exchange(m_shown, {}));
}

} // namespace countersign
