#include "gateway/Masker.h"

#include "gateway/FormFinder.h"
#include "secrets/SecretForms.h"
#include "secrets/SecretParts.h"
#include "secrets/Unescaped.h"

#include <algorithm>
#include <cctype>

namespace countersign {

namespace {

constexpr qsizetype kShortestEncoded = 8; // A shorter run would turn up by chance.
constexpr qsizetype kLongestEscapeBytes = 32;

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

struct Masker::Forms {
    FormFinder written;
    FormFinder unescaped;
    Unescaped::QuotesAndLines quotesAndLines = Unescaped::QuotesAndLines::Left;
};

Masker::Masker(const QByteArrayList& secrets)
{
    QByteArrayList written;
    QByteArrayList unescaped;
    auto quotesAndLines = Unescaped::QuotesAndLines::Left;
    for (const QByteArray& secret : secrets) {
        const QByteArrayList parts = partsOfSecret(secret);
        if (std::ranges::any_of(parts, hasQuotesOrLines))
            quotesAndLines = Unescaped::QuotesAndLines::Undone;
        for (QByteArray form : formsOfSecret(secret)) {
            if (form.isEmpty() || (form != secret && form.size() < kShortestEncoded))
                continue;
            if (const QByteArray bare = Unescaped(form).text();
                (parts.contains(form) || invitesEscapes(form)) && !unescaped.contains(bare)
                && bare.size() >= std::min(form.size(), kShortestEncoded))
                unescaped.append(bare);
            while (form.size() > 1 && form.endsWith('\\')) // It could be half of an escape.
                form.chop(1);
            written.append(form);
        }
    }
    if (!written.isEmpty())
        m_forms = std::make_shared<const Forms>(
            Forms{FormFinder(written), FormFinder(unescaped), quotesAndLines});
}

qsizetype Masker::blank(const QByteArray& plain, QByteArray& shown) const
{
    if (!m_forms)
        return plain.size();
    const auto hide = [&](qsizetype begin, qsizetype end) {
        while (begin > 0 && plain[begin - 1] == '\\') // It would be left to escape an asterisk.
            --begin;
        std::fill_n(shown.begin() + begin, end - begin, '*');
    };
    m_forms->written.forEachPlaceIn(plain, hide);
    const Unescaped bare(plain, m_forms->quotesAndLines);
    if (bare.differs()) {
        m_forms->unescaped.forEachPlaceIn(bare.text(), [&](qsizetype begin, qsizetype end) {
            hide(bare.writtenLengthOf(begin), bare.writtenLengthOf(end));
        });
    }
    const qsizetype open = m_forms->unescaped.longest() + kLongestEscapeBytes;
    // Endless backslashes must not hold everything back.
    const qsizetype settled
        = std::max(bare.writtenLengthOf(std::max<qsizetype>(bare.text().size() - open, 0)),
                   plain.size() - open * kLongestEscapeBytes);
    return std::max<qsizetype>(std::min(settled, plain.size() - m_forms->written.longest()), 0);
}

QByteArray Masker::masked(QByteArray text) const
{
    blank(QByteArray(text), text);
    return text;
}

Result<> Masker::add(QByteArrayView bytes, const ChunkSink& sink)
{
    if (!m_forms)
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

Masker Maskers::of(const QByteArrayList& secrets)
{
    const std::scoped_lock lock(m_mutex);
    if (std::exchange(m_secrets, secrets) != secrets)
        m_latest = Masker(secrets);
    return m_latest;
}

} // namespace countersign
