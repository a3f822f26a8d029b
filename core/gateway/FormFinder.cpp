#include "gateway/FormFinder.h"

#include <QtEndian>

#include <algorithm>
#include <cstring>

namespace countersign {
namespace {

constexpr qsizetype kSampleBytes = sizeof(quint32);
constexpr qsizetype kShortestSampledForm = 8;
constexpr qsizetype kLongestStride = 24;

} // namespace

FormFinder::FormFinder(QByteArrayList forms)
    : m_stride(kLongestStride)
{
    forms.removeAll(QByteArray());
    for (const QByteArray& form : std::as_const(forms)) {
        m_longest = std::max(m_longest, form.size());
        (form.size() < kShortestSampledForm ? m_short : m_forms).append(form);
    }
    for (const QByteArray& form : std::as_const(m_forms))
        m_stride = std::min(m_stride, form.size() - kSampleBytes + 1);
    // Wherever a form lies, one of these is at a multiple of the stride.
    for (qsizetype form = 0; form < m_forms.size(); ++form) {
        for (qsizetype offset = 0; offset < m_stride; ++offset) {
            m_samples.push_back(
                {qFromUnaligned<quint32>(m_forms.at(form).constData() + offset), form, offset});
            m_hashes.set(hashOf(m_samples.back().bytes));
        }
    }
    std::ranges::sort(m_samples, {}, &Sample::bytes);
}

void FormFinder::forEachPlaceIn(const QByteArray& text, const Take& take) const
{
    for (const QByteArray& form : m_short) {
        for (qsizetype at = text.indexOf(form); at >= 0; at = text.indexOf(form, at + 1))
            take(at, at + form.size());
    }
    const char* const start = text.constData();
    const qsizetype size = text.size();
    for (qsizetype at = 0; at + kSampleBytes <= size; at += m_stride) {
        const auto bytes = qFromUnaligned<quint32>(start + at);
        if (!m_hashes[hashOf(bytes)])
            continue;
        for (const Sample& sample : std::ranges::equal_range(m_samples, bytes, {}, &Sample::bytes)) {
            const QByteArray& form = m_forms.at(sample.form);
            const qsizetype begin = at - sample.offset;
            if (begin >= 0 && begin + form.size() <= size
                && std::memcmp(start + begin, form.constData(), static_cast<size_t>(form.size())) == 0)
                take(begin, begin + form.size());
        }
    }
}

} // namespace countersign
