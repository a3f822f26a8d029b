#pragma once

#include "findings/Rules.h"
#include "inspect/prepared/KeyTable.h"
#include "inspect/prepared/Prepared.h"

#include <array>

namespace countersign {

struct AllowedValuesRecipe {
    ColumnRule column;
    std::vector<InputGuard> inputs;
};
DESCRIBE(AllowedValuesRecipe, column, inputs)

/// The values of the input's column that a column's `from` names. Each is known by a hash of sixteen bytes,
/// under a random key, so that no file can be made to collide with one.
class AllowedValues {
public:
    using Recipe = AllowedValuesRecipe;
    static constexpr const char* kKind = "allowed";

    Result<> read(const Recipe& recipe, const std::vector<Source>& inputs);
    void pack(Packer& packer) { packer(m_key, m_areNumbers, m_hashes); }

    /// Perhaps with an apostrophe that only keeps a spreadsheet from running it.
    bool has(std::string_view value) const;

private:
    using Hash = std::array<quint64, 2>;

    Hash hashOf(std::string_view text) const;
    /// In a column of numbers, 1.5 is 1.50.
    Hash hashOfValue(std::string_view value) const;

    std::array<unsigned char, 16> m_key{};
    bool m_areNumbers = false;
    KeyTable<quint64> m_hashes; ///< The second half of each, by its first.
};

} // namespace countersign
