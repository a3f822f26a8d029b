#include "gateway/Masker.h"

#include "secrets/SecretForms.h"

#include <cstring>

namespace countersign {

Masker::Masker(const QByteArrayList& secrets)
{
    constexpr qsizetype kShortestEncoded = 8; // A shorter run would turn up by chance.
    for (const QByteArray& secret : secrets) {
        for (const QByteArray& form : formsOfSecret(secret)) {
            if (form.isEmpty() || (form != secret && form.size() < kShortestEncoded))
                continue;
            m_forms.append(form);
            m_longest = std::max(m_longest, form.size());
        }
    }
}

void Masker::blank(const QByteArray& plain, QByteArray& shown) const
{
    for (const QByteArray& form : m_forms) {
        for (const char* from = plain.cbegin();; ++from) {
            from = static_cast<const char*>(
                ::memmem(from, plain.cend() - from, form.constData(), form.size()));
            if (!from)
                break;
            std::fill_n(shown.begin() + (from - plain.cbegin()), form.size(), '*');
        }
    }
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
    blank(m_plain.append(bytes), m_shown.append(bytes));
    const qsizetype settled = std::max<qsizetype>(m_plain.size() - m_longest, 0);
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
