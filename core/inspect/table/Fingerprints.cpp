#include "inspect/table/Fingerprints.h"

#include <sodium.h>

#include <algorithm>

namespace countersign {

Fingerprint fingerprintOf(std::string_view value)
{
    static const auto key = [] {
        std::array<unsigned char, crypto_shorthash_siphashx24_KEYBYTES> random{};
        if (sodium_init() < 0)
            qFatal("libsodium could not start");
        randombytes_buf(random.data(), random.size());
        return random;
    }();
    Fingerprint fingerprint{};
    static_assert(sizeof fingerprint == crypto_shorthash_siphashx24_BYTES);
    crypto_shorthash_siphashx24(reinterpret_cast<unsigned char*>(fingerprint.data()),
                                reinterpret_cast<const unsigned char*>(value.data()), value.size(),
                                key.data());
    return fingerprint;
}

void ValueSet::add(std::string_view value)
{
    constexpr size_t kSlack = 1 << 16;
    m_values.push_back(fingerprintOf(value));
    if (m_values.size() > 2 * m_sealedSize + kSlack) // Memory follows the distinct values, not the rows.
        seal();
}

void ValueSet::seal()
{
    const auto added = m_values.begin() + static_cast<qsizetype>(m_sealedSize);
    std::sort(added, m_values.end());
    std::inplace_merge(m_values.begin(), added, m_values.end());
    m_values.erase(std::unique(m_values.begin(), m_values.end()), m_values.end());
    m_sealedSize = m_values.size();
}

bool ValueSet::contains(std::string_view value) const
{
    return std::ranges::binary_search(m_values, fingerprintOf(value));
}

void KeyList::add(std::string_view key, qint64 row, qint64 line)
{
    m_entries.push_back({fingerprintOf(key), static_cast<quint32>(row), static_cast<quint32>(line)});
}

std::vector<KeyList::Repeat> KeyList::repeats()
{
    std::sort(m_entries.begin(), m_entries.end());
    std::vector<Repeat> found;
    const Entry* first = nullptr;
    for (const Entry& entry : m_entries) {
        if (first && first->key == entry.key)
            found.push_back({entry.row, entry.line, first->line});
        else
            first = &entry;
    }
    std::ranges::sort(found, {}, &Repeat::row);
    return found;
}

} // namespace countersign
