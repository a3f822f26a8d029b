#include "inspect/proof/InputSources.h"

#include "base/Text.h"
#include "inspect/sources/SourceTables.h"

namespace countersign {

namespace {

/// Each row of `many`, with the row of `one` that has the same value in the one column that both have.
std::optional<SourceTable> joinOf(const SourceTable& many, const SourceTable& one)
{
    std::vector<std::pair<size_t, size_t>> shared;
    for (size_t column = 0; column < many.columns.size(); ++column) {
        if (const auto other = columnHeaded(one, many.columns[column].name))
            shared.emplace_back(column, *other);
    }
    if (shared.size() != 1)
        return std::nullopt;
    const KeyIndex index({&one.rows, {shared.front().second}}, Matching::Exact);
    if (index.hasRepeats())
        return std::nullopt;

    SourceTable table{
        .columns = many.columns, .isTyped = many.isTyped && one.isTyped, .hasRowNumbers = many.hasRowNumbers};
    for (size_t column = 0; column < one.columns.size(); ++column) {
        if (column != shared.front().second)
            table.columns.push_back(one.columns[column]);
    }
    const std::vector<RowNumber> partners = index.findAll({&many.rows, {shared.front().first}});
    for (RowNumber row = 0; row < many.rows.size() && !table.rows.isFull(); ++row) {
        for (size_t column = 0; column < many.columns.size(); ++column)
            table.rows.addCell(many.rows.cell(row, column));
        for (size_t column = 0; partners[row] != kNoRow && column < one.columns.size(); ++column) {
            if (column != shared.front().second)
                table.rows.addCell(one.rows.cell(partners[row], column));
        }
        table.rows.endRow(many.rows.numberOf(row));
    }
    return table;
}

} // namespace

InputSources::InputSources(const Report& report, const ContentRule& rule, const std::vector<Source>& sources,
                           bool readsOriginals)
    : m_report(report)
    , m_rule(rule)
    , m_sources(sources)
    , m_readsOriginals(readsOriginals)
{
}

const InputGuard* InputSources::named(const QString& name) const
{
    const auto found = std::ranges::find(m_rule.inputs, name, &InputGuard::input);
    return found == m_rule.inputs.end() ? nullptr : &*found;
}

Result<SourceTable> InputSources::tableWith(const InputGuard& input, const QStringList& columns) const
{
    InputTable table;
    TRY(prepare(table, {input, columns, m_readsOriginals}, m_sources));
    return table.take();
}

std::optional<KeyedTable> InputSources::keyedBy(const QStringList& columns, SourceTable table) const
{
    const auto keys = columnsHeaded(table, columns);
    return keys ? std::optional(KeyedTable::by(*keys, std::move(table), m_report)) : std::nullopt;
}

std::optional<OwnInput> InputSources::own(Need need) const
{
    if (need == Need::Coverage && m_rule.key.isEmpty())
        return std::nullopt;
    QStringList inputs;
    QStringList columns;
    for (const QString& name : m_report.keyNames()) {
        if (const ColumnRule* column = m_rule.column(name); column && named(column->fromInput())) {
            inputs << column->fromInput();
            columns << column->fromColumn();
        }
    }
    inputs.removeDuplicates();
    if (inputs.isEmpty()) {
        // The policy does not say, so it can only be the one that there is, or the one that a comparison
        // would take.
        const InputGuard* only = m_rule.inputs.size() == 1 ? m_rule.inputs.data() : named("inventory");
        KeyedTables tables = only ? tablesOf(*only) : KeyedTables();
        return tables.size() == 1 ? std::optional(OwnInput{std::move(tables.front()), {only->input}})
                                  : std::nullopt;
    }
    if (columns.size() < m_report.keyNames().size() || inputs.size() > 2)
        return std::nullopt;
    if (inputs.size() == 2)
        return joined(inputs, columns);

    const InputGuard& input = *named(inputs.front());
    // A summary of confidential data must be free to leave out a small group.
    const bool mayBeSummary = !m_rule.key.isEmpty() && !input.confidential.isEmpty() && !m_rule.compare;
    InputTable table;
    if (!prepare(table, {input, columns, m_readsOriginals, mayBeSummary}, m_sources))
        return std::nullopt;
    const bool mustBeCovered = !m_rule.key.isEmpty() && !table.hasRepeats();
    auto keyed = mustBeCovered || need == Need::Evidence ? keyedBy(columns, table.take()) : std::nullopt;
    if (!keyed)
        return std::nullopt;
    keyed->input = input.input;
    return OwnInput{std::move(*keyed), inputs, mustBeCovered};
}

std::optional<OwnInput> InputSources::joined(const QStringList& inputs, const QStringList& columns) const
{
    const auto keysOf = [&](const QString& input) {
        QStringList own;
        for (const QString& name : m_report.keyNames()) {
            if (m_rule.column(name)->fromInput() == input)
                own << m_rule.column(name)->fromColumn();
        }
        return own;
    };
    for (const auto& [many, one] : {std::pair(inputs[0], inputs[1]), {inputs[1], inputs[0]}}) {
        const auto first = tableWith(*named(many), keysOf(many));
        const auto second = tableWith(*named(one), keysOf(one));
        auto table = first && second ? joinOf(*first, *second) : std::nullopt;
        if (auto keyed = table ? keyedBy(columns, std::move(*table)) : std::nullopt) {
            keyed->input = many;
            return OwnInput{std::move(*keyed), inputs};
        }
    }
    return std::nullopt;
}

KeyedTables InputSources::tablesOf(const InputGuard& input) const
{
    SourceTables tables;
    if (auto table = input.columns.empty() ? damaged({}) : tableWith(input, {})) {
        tables.push_back(std::move(*table));
    } else if (const Source* source
               = input.columns.empty() ? sourceOfInput(input, m_readsOriginals, m_sources) : nullptr) {
        const TableWish wish{.spec = input.spec(),
                             .isKey = [this](std::string_view text) { return m_report.hasKeyPart(0, text); }};
        tables = tablesIn(*source, wish).value_or(SourceTables());
    }
    KeyedTables found;
    for (SourceTable& table : tables) {
        const bool isOutOfSight = table.isUnseen || (table.isHidden && input.sheet.isEmpty());
        if (auto keyed = isOutOfSight ? std::nullopt : KeyedTable::find(std::move(table), m_report))
            found.emplace_back(std::move(*keyed)).input = input.input;
    }
    return found;
}

} // namespace countersign
