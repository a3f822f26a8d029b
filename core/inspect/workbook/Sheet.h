#pragma once

#include "inspect/Utf8.h"
#include "inspect/table/RecordReader.h"
#include "inspect/workbook/CellStyle.h"

#include <cmath>
#include <functional>

/// A sheet's cells, whichever format they were saved in.

namespace countersign {

constexpr double kNotANumber = std::numeric_limits<double>::quiet_NaN();

struct SheetValue {
    std::string text; ///< As it is meant.
    ValueKind kind = ValueKind::Text;
    double number = kNotANumber; ///< What a formula would take it for: a date is a number of days.
    bool isResult = false; ///< Of a formula, which for an array may be another cell's.
};

/// What a cell stores, beside its text.
struct StoredCell {
    double number = kNotANumber;
    const CellStyle* style = nullptr; ///< Null if the cell is empty. It lasts as long as the workbook.
    Disguise disguise = Disguise::None; ///< Before any conditional format.
    bool isUnseenInAnyStyle = false;
    bool isResult = false;

    bool isZeroResult() const { return isResult && number == 0; }
};

/// A cell that has another's formula, with its references moved by so many rows and columns.
struct FormulaCopy {
    size_t column = 0;
    std::shared_ptr<const std::string> formula;
    qint64 rows = 0;
    qint64 columns = 0;
};

/// What a cell shows a person, where its stored value does not say.
struct CellLook {
    size_t column = 0;
    std::string masked; ///< A code whose format adds letters or marks, as in AB-0042.
    std::string words; ///< The currency or the basis that its format adds.
    bool isStruck = false;
    bool isUncalculated = false; ///< A formula's own text, or a zero, stands in for its result.

    bool isPlain() const { return masked.empty() && words.empty() && !isStruck && !isUncalculated; }
};

/// A row that has something in it. Its record's line is its number in the sheet.
struct SheetRow {
    Record record; ///< Values as they are meant: dates in ISO 8601, and numbers with no grouping.
    std::vector<ValueKind> kinds;
    std::vector<StoredCell> cells;
    bool isHidden = false;
    std::vector<std::pair<size_t, std::string>> formulas; ///< By column. One that copies another's is empty.
    std::vector<FormulaCopy> copies;
    std::vector<size_t> unseenCells; ///< Blanked or replaced by their format, font or colour.
    std::vector<CellLook> looks; ///< Only those that are not plain.

    void restart(qint64 number);
    void addLook(const CellLook& look)
    {
        if (!look.isPlain())
            looks.push_back(look);
    }

    /// From left to right. `atLeast` is what is known to disguise it, whatever its style.
    Result<> set(size_t column, const SheetValue& value, const CellStyle& style,
                 Disguise atLeast = Disguise::None);
    /// As its format shows it, whatever its colour.
    std::string shown(size_t column) const;
    /// Its own or another's. The text is empty if it is not known.
    FormulaCopy formulaIn(size_t column) const;
};

/// Rows and columns count from 1, and both ends are included.
struct CellRange {
    qint64 top = 0;
    qint64 bottom = 0;
    qint64 left = 0;
    qint64 right = 0;

    bool has(qint64 row, qint64 column) const
    {
        return row >= top && row <= bottom && column >= left && column <= right;
    }
};

/// A conditional format.
struct StyleRule {
    std::vector<CellRange> ranges;
    std::string
        condition; ///< A formula, as it is for the cell at `row` and `column`. Empty if it is not known.
    qint64 row = 1;
    qint64 column = 1;
    StyleChange change;
    bool stopsOthers = false; ///< Those after it in its group, where it applies.
    qint64 group = 0; ///< A group's rules are next to each other.
    const CellStyle* onlyFor = nullptr; ///< In OpenDocument, a rule may belong to a style.

    /// Its condition is then for the first of their cells. `count` is of the sheet's ranges so far: past a
    /// limit, a rule may apply anywhere.
    void applyTo(const std::vector<CellRange>& cells, qint64& count);
};

/// What a sheet says of itself, apart from its rows' content.
struct SheetOutline {
    std::vector<CellRange> hiddenRows;
    std::vector<bool> isColumnHidden = std::vector<bool>(kMaxColumns); ///< From 0.
    std::vector<CellRange> merges;
    std::vector<StyleRule> rules; ///< The one that prevails comes first.
    bool canBlankConditionally = false;

    /// From top to bottom.
    void hideRows(qint64 first, qint64 last);
    /// Says whether the rules could blank a cell that has one of these styles.
    void weighRules(const std::vector<const CellStyle*>& styles);
};

struct SheetHandlers {
    /// Returns false to stop.
    std::function<bool(const SheetRow&)> row;
    /// Text that is in no cell, with its element's name, or "rule", "list" or "phonetic". An attribute's has
    /// none.
    std::function<void(std::string_view element, std::string_view text)> other;

    void tell(std::string_view element, std::string_view text) const
    {
        if (other && !trimmed(text).empty())
            other(element, text);
    }
};

/// Of a cell that has this style, and stores this.
CellLook lookOf(size_t column, const CellStyle& style, const SheetValue& value);

/// Says which cells hold the results of array formulas, as the cells go by in order.
class ArrayResults {
public:
    void add(const CellRange& range);
    /// `column` counts from 0.
    bool has(qint64 row, size_t column) const
    {
        return column < m_lastRows.size() && row <= m_lastRows[column];
    }

private:
    std::vector<qint64> m_lastRows;
};

/// Says which values lie under a merged cell, as the rows go by from top to bottom.
class MergedCells {
public:
    explicit MergedCells(std::vector<CellRange> merges);

    std::vector<size_t> coveredIn(const Record& row);
    bool arePassed() const { return m_below.empty() && m_open.empty(); }

private:
    std::vector<CellRange> m_below;
    std::vector<CellRange> m_open;
};

} // namespace countersign
