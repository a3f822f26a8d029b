#pragma once

#include "findings/Rules.h"
#include "inspect/prepared/Prepared.h"
#include "inspect/sources/SourceTable.h"

namespace countersign {

struct InputTableRecipe {
    InputGuard input;
    QStringList columns; ///< The table must have them.
    bool readsOriginal = false;
    bool looksForRepeats = false;
};
DESCRIBE(InputTableRecipe, input, columns, readsOriginal, looksForRepeats)

/// An input's table, with every column that the task's code could see, and none other.
class InputTable {
public:
    using Recipe = InputTableRecipe;
    static constexpr const char* kKind = "table";

    Result<> read(const Recipe& recipe, const std::vector<Source>& inputs);
    void pack(Packer& packer);

    /// Whether two rows are alike in the recipe's columns, if it asked.
    bool hasRepeats() const { return m_hasRepeats; }
    SourceTable take();

private:
    struct PackedRow {
        quint32 width = 0;
        quint32 number = 0;
        quint32 remarks = 0; ///< In `m_remarks`.
    };

    void flatten();

    SourceTable m_table;
    bool m_hasRepeats = false;
    // Its rows, if it was packed.
    FlatArray<PackedRow> m_rows;
    FlatArray<quint32> m_cellSizes;
    FlatArray<char> m_text;
    std::vector<RemarkSet> m_remarks;
};

/// Null if the task was not given it.
const Source* sourceOfInput(const InputGuard& input, bool readsOriginal, const std::vector<Source>& inputs);
std::optional<size_t> columnHeaded(const SourceTable& table, const QString& name);
/// None unless it has them all.
std::optional<std::vector<size_t>> columnsHeaded(const SourceTable& table, const QStringList& names);

} // namespace countersign
