#include "inspect/proof/InputTable.h"

#include "inspect/sources/SourceTables.h"
#include "inspect/table/KeyIndex.h"
#include "inspect/table/Layout.h"

namespace countersign {

const Source* sourceOfInput(const InputGuard& input, bool readsOriginal, const std::vector<Source>& inputs)
{
    const auto found = std::ranges::find(
        inputs, readsOriginal && !input.columns.empty() ? input.original() : input.input, &Source::name);
    return found == inputs.end() ? nullptr : &*found;
}

std::optional<size_t> columnHeaded(const SourceTable& table, const QString& name)
{
    const auto found = std::ranges::find(table.columns, headerKey(name),
                                         [](const SourceColumn& column) { return headerKey(column.name); });
    return found == table.columns.end() ? std::nullopt : std::optional<size_t>(found - table.columns.begin());
}

std::optional<std::vector<size_t>> columnsHeaded(const SourceTable& table, const QStringList& names)
{
    std::vector<size_t> columns;
    for (const QString& name : names) {
        const auto column = columnHeaded(table, name);
        if (!column)
            return std::nullopt;
        columns.push_back(*column);
    }
    return columns;
}

Result<> InputTable::read(const Recipe& recipe, const std::vector<Source>& inputs)
{
    const InputGuard& input = recipe.input;
    const Source* source = sourceOfInput(input, recipe.readsOriginal, inputs);
    if (!source)
        return damaged("It was not given.");
    const bool isNarrowed = !input.columns.empty() && !recipe.readsOriginal;
    TableWish wish{.spec = isNarrowed ? TableSpec{input.columns} : input.spec()};
    if (input.columns.empty()) {
        wish.isVerbatim = true;
        for (const QString& name : recipe.columns)
            wish.spec.columns.push_back({name, {}});
    }
    m_table = TRY(chosenTableIn(*source, wish));
    m_table.isTyped = m_table.isTyped || isNarrowed;
    for (size_t column = 0; column < input.columns.size(); ++column)
        m_table.columns[column].name = input.columns[column].name;
    if (const auto keys = recipe.looksForRepeats ? columnsHeaded(m_table, recipe.columns) : std::nullopt)
        m_hasRepeats = KeyIndex({&m_table.rows, *keys}, Matching::Case).hasRepeats();
    return {};
}

void InputTable::flatten()
{
    const RowStore& rows = m_table.rows;
    for (RowNumber row = 0; row < rows.size(); ++row) {
        const quint32 remarks = m_table.remarks.placeOf(row);
        while (!m_table.remarks.isEmpty() && m_remarks.size() <= remarks)
            m_remarks.push_back(m_table.remarks.at(static_cast<quint32>(m_remarks.size())));
        m_rows.own().push_back(
            {static_cast<quint32>(rows.widthOf(row)), static_cast<quint32>(rows.numberOf(row)), remarks});
        for (size_t column = 0; column < rows.widthOf(row); ++column) {
            const std::string_view cell = rows.cell(row, column);
            m_cellSizes.own().push_back(static_cast<quint32>(cell.size()));
            m_text.own().insert(m_text.own().end(), cell.begin(), cell.end());
        }
    }
}

/// All that a proof reads of a table.
void InputTable::pack(Packer& packer)
{
    if (!packer.isReading())
        flatten();
    packer(m_hasRepeats, m_rows, m_cellSizes, m_text, m_table.name, m_table.rowCount, m_table.isHidden,
           m_table.isTyped, m_table.hasRowNumbers, m_table.isUnseen, m_table.page);
    packer.each(m_table.columns,
                [&](SourceColumn& column) { packer(column.name, column.hints, column.isProse); });
    packer.each(m_remarks, [&](RemarkSet& set) {
        packer.each(set,
                    [&](Remark& remark) { packer(remark.kind, remark.text, remark.field, remark.column); });
    });
}

SourceTable InputTable::take()
{
    if (m_rows.empty())
        return std::move(m_table);
    std::vector<quint32> places;
    places.reserve(m_remarks.size());
    for (RemarkSet& set : m_remarks)
        places.push_back(m_table.remarks.add(std::move(set)));

    RowStore& rows = m_table.rows;
    rows.reserve(m_text.size(), m_cellSizes.size(), m_rows.size());
    const quint32* size = m_cellSizes.data();
    const char* text = m_text.data();
    for (const PackedRow& row : m_rows) {
        if (!places.empty())
            m_table.remarks.give(rows.size(), places[row.remarks]);
        for (const quint32* end = size + row.width; size != end; text += *size++)
            rows.addCell({text, *size});
        rows.endRow(row.number);
    }
    return std::move(m_table);
}

} // namespace countersign
