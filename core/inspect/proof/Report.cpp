#include "inspect/proof/Report.h"

#include "base/FormulaGuard.h"
#include "base/Text.h"
#include "inspect/FindAnyOf.h"
#include "inspect/Utf8.h"
#include "inspect/sources/SourceTable.h"
#include "inspect/table/RowIndex.h"
#include "inspect/workbook/WorkbookRows.h"

namespace countersign {

Result<std::unique_ptr<Report>> Report::read(const Source& file, const Inspection& outline, qint64 place,
                                             const ContentRule& rule)
{
    auto report = std::make_unique<Report>();
    const Table* table = place >= 0 && place < std::ssize(outline.tables) ? &outline.tables[place] : nullptr;
    if (!table || table->columns.isEmpty() || !report->chooseColumns(table->columns, rule))
        return nullptr;
    report->m_table = place;
    const auto rows = static_cast<size_t>(table->rowCount);
    report->m_rows.reserve(std::min(file.size, kMaxHeldBytes), rows * report->m_positions.size(), rows);

    const auto add = [&](const Record& record) {
        report->add(record);
        return !report->m_rows.isFull();
    };
    if (outline.index.contains("header_rows")) {
        TRY(visitSheetRows(file, outline.index["header_rows"][report->m_table].toInteger(), report->m_table,
                           [&](const SheetRow& row) { return add(row.record); }));
    } else {
        report->m_hasGuards = true;
        visitRows(file, outline.index, 0, add);
    }
    if (report->size() != table->rowCount)
        return tooLargeToHold();

    const Matching matching = rule.comparison ? rule.comparison->matching : Matching::Case;
    Keys keys{&report->m_rows};
    for (size_t part = 0; std::cmp_less(part, report->m_keyNames.size()); ++part) {
        keys.columns.push_back(part);
        if (report->m_keyNames.size() > 1)
            report->m_parts.emplace_back(Keys{&report->m_rows, {part}}, matching);
    }
    report->m_index.emplace(keys, matching);
    return report;
}

bool Report::chooseColumns(const QStringList& headings, const ContentRule& rule)
{
    QStringList values;
    if (rule.compare)
        values = {rule.compare->ours, rule.compare->theirs};
    QString citing = rule.comparison ? reportColumn::kSource : "";
    for (const ColumnRule& column : rule.columns) {
        if (rule.bindsToRow(column) && !values.contains(column.name))
            values << column.name;
        if (column.citesSources() && citing.isEmpty())
            citing = column.name;
    }

    const auto positionOf = [&](const QString& name) {
        return std::ranges::find(headings, headerKey(name), headerKey) - headings.begin();
    };
    m_keyNames = rule.identifyingColumns();
    if (rule.comparison) {
        m_keyNames = rule.comparison->ours.namesAt(rule.comparison->ours.keys);
        m_hasJoinedKey = rule.comparison->hasFixedColumns && m_keyNames.size() > 1;
    } else if (m_keyNames.isEmpty() && !values.contains(headings.first())) {
        m_keyNames = {headings.first()};
    }

    m_names = m_keyNames + values;
    for (const QString& name : {rule.statusColumn(), citing}) {
        if (!name.isEmpty() && positionOf(name) < headings.size() && (rule.compare || name == citing))
            m_names << name;
    }
    for (const QString& name : std::as_const(m_names)) {
        const bool isComparedKey = rule.comparison && std::ssize(m_positions) < m_keyNames.size();
        m_positions.push_back(!isComparedKey ? positionOf(name) : m_hasJoinedKey ? 0 : m_positions.size());
    }
    if (!citing.isEmpty() && m_names.last() == citing)
        m_citing = m_names.size() - 1;
    return !m_keyNames.isEmpty() && std::ranges::count(m_positions, headings.size()) == 0;
}

void Report::add(const Record& record)
{
    for (size_t column = 0; column < m_positions.size(); ++column) {
        const std::string_view cell = trimmed(record[m_positions[column]]);
        const bool isJoined = m_hasJoinedKey && std::cmp_less(column, m_keyNames.size());
        if (!isJoined && (!m_hasGuards || findAnyOf(cell, '\'') == cell.size())) {
            m_rows.addCell(cell);
            continue;
        }
        const QString text = m_hasGuards ? withoutFormulaGuards(toQString(cell)) : toQString(cell);
        const auto part = static_cast<qsizetype>(column);
        m_rows.addCell((isJoined ? text.section(reportColumn::kKeyJoint, part, part) : text).toStdString());
    }
    m_rows.endRow(record.start().line);
}

std::optional<size_t> Report::columnOf(const QString& name) const
{
    const qsizetype place = m_names.lastIndexOf(name);
    return place < 0 ? std::nullopt : std::optional<size_t>(place);
}

bool Report::hasKeyPart(size_t part, std::string_view text) const
{
    return !text.empty() && (m_parts.empty() ? *m_index : m_parts[part]).find({&text, 1}) != kNoRow;
}

QString Report::describeKey(RowNumber row) const
{
    QStringList parts;
    for (qsizetype part = 0; part < m_keyNames.size(); ++part)
        parts << toQString(m_rows.cell(row, part));
    return parts.join(reportColumn::kKeyJoint);
}

Finding Report::placeOf(RowNumber row, std::optional<size_t> column) const
{
    Finding place{.where = QString("line %1").arg(m_rows.numberOf(row)), .row = row};
    if (column) {
        place.where += ", column " + columnLetters(m_positions[*column]);
        place.column = static_cast<qint64>(m_positions[*column]);
    }
    return place;
}

} // namespace countersign
