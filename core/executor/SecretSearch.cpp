#include "executor/SecretSearch.h"

#include <QString>
#include <QStringEncoder>
#include <QtEndian>

namespace countersign {
namespace {

constexpr size_t kMaxSecretMatches = 100;

/// In base64 a secret reads differently at each of three offsets, and its ends mix with what stands beside
/// it.
QByteArrayList base64FormsOf(const QByteArray& secret)
{
    QByteArrayList forms;
    for (qsizetype before = 0; before < 3; ++before) {
        const QByteArray padded = QByteArray(before, '\0') + secret;
        const qsizetype first = (before * 8 + 5) / 6;
        for (const auto alphabet : {QByteArray::Base64Encoding, QByteArray::Base64UrlEncoding})
            forms.append(padded.toBase64(alphabet).sliced(first, padded.size() * 8 / 6 - first));
    }
    return forms;
}

QByteArrayList formsOf(const QByteArray& secret)
{
    QByteArrayList forms{secret, secret.toHex(), secret.toHex().toUpper(), secret.toPercentEncoding(),
                         QStringEncoder(QStringConverter::Utf16LE)(QString::fromUtf8(secret))};
    return forms + base64FormsOf(secret);
}

quint64 endingAt(const char* end)
{
    return qFromUnaligned<quint64>(end - SecretSearch::kShortestBytes);
}

} // namespace

SecretSearch::SecretSearch(const QByteArrayList& secrets)
{
    for (const QByteArray& secret : secrets) {
        for (const QByteArray& form : secret.size() < kShortestBytes ? QByteArrayList() : formsOf(secret)) {
            if (form.size() < kShortestBytes || m_forms.contains(endingAt(form.cend()), form))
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
    for (qsizetype end = std::max(searched + 1, kShortestBytes);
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
