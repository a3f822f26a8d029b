#pragma once

#include "findings/Inspection.h"
#include "findings/Rules.h"
#include "inspect/Source.h"
#include "inspect/table/Amount.h"
#include "inspect/table/KeyIndex.h"
#include "inspect/table/RecordReader.h"

namespace countersign {

/// The columns of a report that its proof needs, held in memory. Its key comes first.
class Report {
public:
    /// Null if the table lacks a column that the rule names. `outline` is what the check
    /// of the whole file found.
    static Result<std::unique_ptr<Report>> read(const Source& file, const Inspection& outline, qint64 place,
                                                const ContentRule& rule);

    const RowStore& rows() const { return m_rows; }
    RowNumber size() const { return m_rows.size(); }
    const KeyIndex& index() const { return *m_index; }
    const QStringList& keyNames() const { return m_keyNames; }

    /// Its place among the file's tables.
    qint64 table() const { return m_table; }

    /// In `rows`.
    std::optional<size_t> columnOf(const QString& name) const;
    std::optional<size_t> citingColumn() const { return m_citing; }
    AmountColumn amountsOf(size_t column) const { return {m_rows, column, {.isTyped = true}}; }

    /// Whether the text is that part of some row's key.
    bool hasKeyPart(size_t part, std::string_view text) const;

    QString describeKey(RowNumber row) const;
    Finding placeOf(RowNumber row, std::optional<size_t> column = {}) const;

private:
    bool chooseColumns(const QStringList& headings, const ContentRule& rule);
    void add(const Record& record);

    RowStore m_rows;
    QStringList m_keyNames;
    QStringList m_names;
    std::vector<size_t> m_positions; ///< In the file.
    std::optional<size_t> m_citing;
    qint64 m_table = 0;
    bool m_hasGuards = false; ///< Its text may have apostrophes that only keep a spreadsheet from running it.
    bool m_hasJoinedKey = false;
    std::optional<KeyIndex> m_index;
    std::vector<KeyIndex> m_parts; ///< For a key of several.
};

} // namespace countersign
