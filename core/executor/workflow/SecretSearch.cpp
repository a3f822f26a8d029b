#include "executor/workflow/SecretSearch.h"

#include "secrets/SecretForms.h"

#include <QString>
#include <QtEndian>

namespace countersign {
namespace {

constexpr size_t kMaxSecretMatches = 100;

quint64 endingAt(const char* end)
{
    return qFromUnaligned<quint64>(end - kShortestSecretBytes);
}

} // namespace

SecretSearch::SecretSearch(const QByteArrayList& secrets)
{
    for (const QByteArray& secret : secrets) {
        for (const QByteArray& form :
             secret.size() < kShortestSecretBytes ? QByteArrayList() : formsOfSecret(secret)) {
            if (form.size() < kShortestSecretBytes || m_forms.contains(endingAt(form.cend()), form))
                continue;
            m_forms.insert(endingAt(form.cend()), form);
            m_filter.set(slotOf(endingAt(form.cend())));
            m_longest = std::max(m_longest, form.size());
        }
    }
}

size_t SecretSearch::slotOf(quint64 ending)
{
    return (ending * 0x9E3779B97F4A7C15) >> (64 - kFilterBits);
}

void SecretSearch::add(QByteArrayView bytes)
{
    const qsizetype searched = m_recent.size();
    m_recent.append(bytes);
    const QByteArrayView all = m_recent;
    for (qsizetype end = std::max(searched + 1, kShortestSecretBytes);
         end <= all.size() && m_offsets.size() < kMaxSecretMatches; ++end) {
        const quint64 ending = endingAt(all.data() + end);
        if (!m_filter[slotOf(ending)])
            continue;
        for (auto [form, last] = std::as_const(m_forms).equal_range(ending); form != last; ++form) {
            if (all.first(end).endsWith(*form))
                m_offsets.push_back(m_passed + end - form->size());
        }
    }
    const qsizetype dropped = std::max<qsizetype>(m_recent.size() - m_longest, 0);
    m_recent.remove(0, dropped);
    m_passed += dropped;
}

} // namespace countersign
