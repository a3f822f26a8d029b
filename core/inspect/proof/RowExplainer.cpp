#include "inspect/proof/RowExplainer.h"

#include "base/Text.h"
#include "inspect/Utf8.h"
#include "inspect/proof/FieldChoice.h"
#include "inspect/proof/InputSources.h"
#include "inspect/proof/Verdicts.h"
#include "inspect/sources/SourceTables.h"

namespace countersign {

namespace {

constexpr RowNumber kNeighbours = 2;
constexpr size_t kMostExcerptColumns = 40;
constexpr qsizetype kMaxExcerptCellChars = 200;

} // namespace

Result<std::unique_ptr<RowExplainer>> RowExplainer::of(const Source& file, Inspection outline, qint64 table,
                                                       ContentRule rule, std::vector<Source> inputs,
                                                       Recording recording)
{
    auto explainer = std::make_unique<RowExplainer>();
    if (table != mainTableOf(outline.tables))
        rule = {.inputs = rule.inputs};
    explainer->m_report = TRY(Report::read(file, outline, table, rule));
    explainer->m_outline = std::move(outline);
    explainer->m_rule = std::move(rule);
    explainer->m_inputs = std::move(inputs);
    explainer->m_recording = std::move(recording);
    if (const Report* report = explainer->m_report.get()) {
        explainer->m_verdicts = verdictsIn(explainer->m_outline.index, report->table());
        explainer->m_fetched.emplace(*report, explainer->m_inputs, explainer->m_recording);
    }
    return explainer;
}

RowProof RowExplainer::explain(qint64 place)
{
    if (!m_report || place < 0 || place >= m_report->size())
        return {};
    const auto row = static_cast<RowNumber>(place);
    RowProof proof;
    if (row < m_verdicts.size())
        proof.verdict = m_verdicts[row];
    const QString ours = m_rule.compare                   ? m_rule.compare->ours
                         : m_outline.provenFields.empty() ? QString()
                                                          : m_outline.provenFields.front().column;
    proof.ours = excerptAmong(ourTables(), row, ours);
    if (m_rule.compare)
        proof.theirs = excerptAmong(theirTables(row), row, m_rule.compare->theirs);
    for (const InputGuard& input : m_rule.comparison ? std::vector<InputGuard>() : m_rule.inputs) {
        if (orEmpty(proof.ours).input == input.input || orEmpty(proof.theirs).input == input.input)
            continue;
        if (!m_others.contains(input.input))
            m_others[input.input] = InputSources(*m_report, m_rule, m_inputs, true).tablesOf(input);
        if (const auto excerpt = excerptAmong(m_others[input.input], row, {}))
            proof.others.push_back(*excerpt);
    }
    return proof;
}

KeyedTables RowExplainer::tablesOfSide(const ComparedSide& side) const
{
    const auto source = std::ranges::find(m_inputs, InputGuard{side.input}.original(), &Source::name);
    auto table = source == m_inputs.end() ? damaged({}) : chosenTableIn(*source, {side.spec});
    if (!table)
        return {};
    for (size_t column = 0; column < side.spec.columns.size(); ++column)
        table->columns[column].name = side.spec.columns[column].name;
    KeyedTables tables{KeyedTable::by({side.keys.begin(), side.keys.end()}, std::move(*table), *m_report)};
    tables.front().input = side.input;
    return tables;
}

const KeyedTables& RowExplainer::ourTables()
{
    if (m_ours)
        return *m_ours;
    if (m_rule.comparison)
        return m_ours.emplace(tablesOfSide(m_rule.comparison->ours));
    const auto own = InputSources(*m_report, m_rule, m_inputs, true).own();
    return m_ours.emplace(own ? KeyedTables{own->keyed} : KeyedTables());
}

const KeyedTables& RowExplainer::theirTables(RowNumber row)
{
    const ColumnRule* column = m_rule.column(m_rule.compare->theirs);
    const QString pinned = column && !column->citesSources() ? column->fromInput() : QString();
    const quint32 citation = pinned.isEmpty() ? m_fetched->citations()[row] : FetchedSources::kNone;
    const auto [known, isNew] = m_theirs.try_emplace(citation);
    KeyedTables& tables = known->second;
    if (!isNew)
        return tables;
    if (citation == FetchedSources::kNone && m_rule.comparison)
        return tables = tablesOfSide(m_rule.comparison->theirs);

    const QString own = ourTables().empty() ? QString() : ourTables().front().input;
    for (const InputGuard& input :
         citation == FetchedSources::kNone ? m_rule.inputs : std::vector<InputGuard>()) {
        if (pinned.isEmpty() ? input.input != own : input.input == pinned && pinned != own)
            std::ranges::move(InputSources(*m_report, m_rule, m_inputs, true).tablesOf(input),
                              std::back_inserter(tables));
    }
    if (tables.empty() && pinned.isEmpty()
        && (citation != FetchedSources::kNone || !m_report->citingColumn())) {
        KeyedTables unseen;
        tables = m_fetched->tablesAt({citation}, unseen);
        std::ranges::move(unseen, std::back_inserter(tables));
    }
    if (tables.empty() && citation == FetchedSources::kNone
        && (!m_report->citingColumn() || !pinned.isEmpty()))
        tables = ourTables();
    return tables;
}

std::optional<Excerpt> RowExplainer::excerptAmong(const KeyedTables& tables, RowNumber row,
                                                  const QString& column) const
{
    const auto proven = std::ranges::find(m_outline.provenFields, column, &ProvenField::column);
    const auto fieldOf = [&](const SourceTable& table, RowNumber record) -> qint64 {
        for (const QString& name : proven == m_outline.provenFields.end() ? QStringList() : proven->fields) {
            if (const auto field = fieldNamed(table, name);
                field && !trimmed(table.rows.cell(record, *field)).empty())
                return static_cast<qint64>(*field);
        }
        return -1;
    };
    std::vector<std::string_view> key;
    key.reserve(m_report->keyNames().size());
    for (qsizetype part = 0; part < m_report->keyNames().size(); ++part)
        key.push_back(m_report->rows().cell(row, part));
    const RowNumber first = m_report->index().find(key);

    // The first record that has the field, or else the first at all.
    const KeyedTable* keyed = nullptr;
    RowNumber record = 0;
    qint64 count = 0;
    for (const KeyedTable& each : tables) {
        for (auto at = each.claimants.begin();
             (at = std::find(at, each.claimants.end(), first)) != each.claimants.end(); ++at) {
            const auto here = static_cast<RowNumber>(at - each.claimants.begin());
            count += each.table->isUnseen && count > 0 ? 0 : 1;
            if (!keyed || (fieldOf(*keyed->table, record) < 0 && fieldOf(*each.table, here) >= 0))
                std::tie(keyed, record) = std::pair(&each, here);
        }
    }
    if (!keyed)
        return std::nullopt;

    const SourceTable& table = *keyed->table;
    const RowNumber top = record - std::min(record, kNeighbours);
    Excerpt excerpt{.input = keyed->input,
                    .answer = keyed->answer,
                    .table = table.hasRowNumbers ? table.name : QString(),
                    .row = record - top,
                    .page = table.page,
                    .isWebPage = m_fetched->isPage(keyed->answer) && !table.isUnseen,
                    .count = count};
    std::vector<size_t> shown;
    for (size_t each = 0; each < table.columns.size(); ++each) {
        const bool isKey = std::ranges::count(keyed->keyColumns, each) > 0;
        const bool isValue = std::cmp_equal(each, fieldOf(table, record));
        if (!isKey && !isValue
            && (shown.size() >= kMostExcerptColumns || (table.columns[each].isProse && table.page >= 0)))
            continue;
        if (isKey)
            excerpt.keyColumns << std::ssize(shown);
        excerpt.valueColumn = isValue ? std::ssize(shown) : excerpt.valueColumn;
        excerpt.columns << table.columns[each].name.left(kMaxExcerptCellChars);
        shown.push_back(each);
    }
    const auto isConfidential = [&](const QString& name) {
        return std::ranges::any_of(m_rule.inputs, [&](const InputGuard& input) {
            return !keyed->input.isEmpty()
                   && std::ranges::count(input.confidential, headerKey(name), headerKey) > 0;
        });
    };
    for (RowNumber each = top; each < std::min(table.rows.size(), record + kNeighbours + 1); ++each) {
        QStringList& cells = excerpt.rows.emplace_back();
        for (const size_t place : shown)
            cells << (isConfidential(table.columns[place].name)
                          ? "(confidential)"
                          : toQString(table.rows.cell(each, place)).simplified().left(kMaxExcerptCellChars));
        excerpt.numbers.push_back(table.hasRowNumbers ? table.rows.numberOf(each) : 0);
    }
    return excerpt;
}

} // namespace countersign
