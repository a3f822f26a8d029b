#pragma once

#include "inspect/table/LargePages.h"

#include <QtGlobal>

#include <boost/unordered/unordered_flat_map.hpp>

#include <array>
#include <string_view>

namespace countersign {

/// Stands for a value in sixteen bytes, however long the value is. The hash is keyed afresh in each
/// inspector, so a file cannot be made to collide.
class Fingerprint {
public:
    explicit Fingerprint(std::string_view value);
    bool operator==(const Fingerprint&) const = default;

    struct Hash {
        using is_avalanching = void;
        size_t operator()(const Fingerprint& of) const { return size_t{of.m_words[0]} << 32 | of.m_words[1]; }
    };

private:
    std::array<quint32, 4> m_words{};
};

/// The line on which each key first stood. A file of the largest size has fewer lines than this can count.
using KeyLines = boost::unordered_flat_map<Fingerprint, quint32, Fingerprint::Hash, std::equal_to<>,
                                           LargePageAllocator<std::pair<const Fingerprint, quint32>>>;

} // namespace countersign
