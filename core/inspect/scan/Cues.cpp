#include "inspect/scan/Cues.h"

#include "base/Limits.h"

#include <QtEndian>

#include <algorithm>

namespace countersign {

namespace {

constexpr qsizetype kCueWordBytes = 4;

quint32 foldedWordAt(QByteArrayView bytes, qsizetype at)
{
    return qFromUnaligned<quint32>(bytes.data() + at) | 0x20202020U;
}

} // namespace

Cues::Cues(const QByteArrayList& cues)
{
    for (const QByteArray& narrow : cues) {
        QByteArray wide;
        for (const char c : narrow)
            wide.append(c).append('\0');
        for (const QByteArray& cue : {narrow, wide}) {
            for (qsizetype offset = 0; offset < kCueWordBytes; ++offset) {
                m_placings.push_back({foldedWordAt(cue, offset), offset, cue});
                m_sieve[slotOf(m_placings.back().word)] = true;
            }
        }
    }
    std::ranges::sort(m_placings, {}, &Placing::word);
}

Result<bool> Cues::areIn(const Source& file) const
{
    constexpr qint64 kStride = 256 * kKiB;
    constexpr qint64 kOverlap = 2 * kLongest; // For one that stands on the edge of a piece.
    for (qint64 offset = 0; offset < file.size; offset += kStride) {
        if (areIn(TRY(file.read(offset, kStride + kOverlap))))
            return true;
    }
    return false;
}

bool Cues::areIn(QByteArrayView bytes) const
{
    for (qsizetype at = 0; at + kCueWordBytes <= bytes.size(); at += kCueWordBytes) {
        if (m_sieve[slotOf(foldedWordAt(bytes, at))] && standsAround(bytes, at)) [[unlikely]]
            return true;
    }
    return false;
}

bool Cues::standsAround(QByteArrayView bytes, qsizetype at) const
{
    const auto placings = std::ranges::equal_range(m_placings, foldedWordAt(bytes, at), {}, &Placing::word);
    return std::ranges::any_of(placings, [&](const Placing& placing) {
        const qsizetype start = at - placing.offset;
        return start >= 0 && start + placing.cue.size() <= bytes.size()
               && bytes.sliced(start, placing.cue.size()).compare(placing.cue, Qt::CaseInsensitive) == 0;
    });
}

} // namespace countersign
