#pragma once

#include <QByteArrayList>

#include <bitset>
#include <functional>
#include <vector>

namespace countersign {

/// Finds any of many texts in one pass, which looks at only a few bytes in each stretch that the shortest
/// would fill.
class FormFinder {
public:
    using Take = std::function<void(qsizetype begin, qsizetype end)>;

    explicit FormFinder(QByteArrayList forms = {});

    qsizetype longest() const { return m_longest; }
    /// In no order, and with those that overlap.
    void forEachPlaceIn(const QByteArray& text, const Take& take) const;

private:
    /// A few bytes of a form.
    struct Sample {
        quint32 bytes = 0;
        qsizetype form = 0;
        qsizetype offset = 0;
    };
    static constexpr int kHashBits = 16;
    static size_t hashOf(quint32 bytes) { return (bytes * 0x9E3779B1U) >> (32 - kHashBits); }

    QByteArrayList m_short; ///< Each is looked for by itself, or it would slow the search for all.
    QByteArrayList m_forms;
    qsizetype m_longest = 0;
    qsizetype m_stride = 0;
    std::vector<Sample> m_samples; ///< In the order of their bytes.
    std::bitset<size_t{1} << kHashBits> m_hashes;
};

} // namespace countersign
