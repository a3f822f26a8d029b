#include "inspect/workbook/XlsxSheet.h"

#include "inspect/ByteSet.h"
#include "inspect/workbook/CellNames.h"
#include "inspect/workbook/XlsxRules.h"

#include <QRegularExpression>

#include <charconv>

namespace countersign {
namespace {

constexpr double kLowestReadableRow = 2; // Points.
constexpr double kNarrowestReadableColumn = 0.5; // Characters.
constexpr qint64 kColumnCount = kMaxColumns;
constexpr ByteSet kDateTimeBytes("-T:.Z", "09");

class SheetVisitor : public XmlVisitor {
public:
    SheetVisitor(const XlsxCommons& book, const SheetHandlers& handlers)
        : m_book(book)
        , m_handlers(handlers)
        , m_rules(book.styles)
        , m_run(book.styles)
        , m_isStyleUsed(book.styles.styles.size())
    {
    }

    void start(std::string_view element, const XmlAttributes& attributes) override
    {
        if (element == "c" && m_isInRow)
            startCell(attributes);
        else if (element == "row")
            startRow(attributes);
        else if (m_isInCell)
            startWithinCell(element, attributes);
        else
            startOutsideCells(element, attributes);
    }

    void end(std::string_view element, std::string_view text) override
    {
        if (m_isInCell && element == "v" && m_stored.empty()) {
            m_stored = text;
        } else if (m_isInCell && element == "t" && !m_cell.isPhonetic) {
            m_inlineText += text;
            m_run.endRun(text, m_cell.runs);
        } else if (m_isInCell && element == "f" && !m_cell.hasFormula) {
            m_cell.hasFormula = true;
            m_formula = text;
        } else if (m_isInRow) {
            m_handlers.tell(m_cell.isPhonetic ? "phonetic" : element, text);
            if (element == "c" && m_isInCell)
                endCell();
            else if (element == "row")
                endRow();
            else if (element == "rPh")
                m_cell.isPhonetic = false;
        } else {
            endOutsideCells(element, text);
        }
    }

    void aside(std::string_view text) override { m_handlers.tell("comment", text); }

    bool needsNamespaces() const override { return false; }
    bool isRepetitive() const override { return true; }

    SheetOutline finish()
    {
        std::vector<const CellStyle*> used{&plainStyle()};
        for (size_t style = 0; style < m_isStyleUsed.size(); ++style) {
            if (m_isStyleUsed[style])
                used.push_back(&m_book.styles.styles[style]);
        }
        m_outline.rules = m_rules.take();
        m_outline.weighRules(used);
        return std::move(m_outline);
    }

private:
    enum class Type : std::uint8_t { Number, Shared, Boolean, Date, Other };

    struct Cell {
        Type type = Type::Number;
        size_t style = 0;
        std::optional<qint64> sharedAs;
        std::unique_ptr<RunLooks> runs;
        const RunLooks* sharedRuns = nullptr;
        bool hasFormula = false;
        bool isPhonetic = false;
    };

    static Type typeNamed(std::string_view name)
    {
        return name.empty() || name == "n" ? Type::Number
               : name == "s"               ? Type::Shared
               : name == "b"               ? Type::Boolean
               : name == "d"               ? Type::Date
                                           : Type::Other;
    }

    struct SharedFormula {
        std::shared_ptr<const std::string> text;
        qint64 row = 0;
        qint64 column = 0;
    };

    static const CellStyle& plainStyle()
    {
        static const CellStyle plain{.ink = 0};
        return plain;
    }

    void failInRow(const QString& problem)
    {
        halt = Error{ErrorCode::InputInvalid, QString("Row %1 of a sheet %2.").arg(m_rowNumber).arg(problem)};
    }

    void startOutsideCells(std::string_view element, const XmlAttributes& attributes)
    {
        if (element == "sheetFormatPr") {
            m_defaultHeight = attributes.isTrue("customHeight")
                                  ? attributes.number("defaultRowHeight", m_defaultHeight)
                                  : m_defaultHeight;
            m_isNarrow.assign(kMaxColumns,
                              attributes.number("defaultColWidth", 1) < kNarrowestReadableColumn);
        } else if (element == "col") {
            sizeColumns(attributes);
        } else if (element == "mergeCell") {
            const std::string_view range = attributes["ref"];
            const CellName from = CellName::of(range);
            const CellName to = CellName::of(range.substr(range.find(':') + 1));
            m_outline.merges.push_back({from.row, to.row, from.column, to.column});
        } else if (element != "dimension") {
            m_rules.start(element, attributes);
            m_isInList = element == "dataValidation" ? attributes["type"] == "list" : m_isInList;
            for (const auto& [name, value, space] : attributes.all())
                m_handlers.tell(name == "prompt" || name == "error" ? "list" : "", value);
        }
    }

    void endOutsideCells(std::string_view element, std::string_view text)
    {
        static const QRegularExpression guid(
            R"(\A\{[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}\}\z)");
        m_rules.end(element, text);
        m_isInList = m_isInList && element != "dataValidation";
        const bool isRule
            = m_hasPassedCells && (element.starts_with("formula") || element == "f" || element == "sqref");
        // An id ties a data bar to its extension, and small numbers say where a control lies.
        const bool isSetting = m_hasPassedCells
                               && ((element == "id" && toQString(text).contains(guid))
                                   || ((element.starts_with("col") || element.starts_with("row"))
                                       && text.size() < 8 && kDigitBytes.hasAllOf(text)));
        m_handlers.tell(isSetting                             ? ""
                        : !isRule                             ? element
                        : m_isInList && text.starts_with('"') ? "list"
                                                              : "rule",
                        text);
        m_hasPassedCells = m_hasPassedCells || element == "sheetData";
    }

    void sizeColumns(const XmlAttributes& attributes)
    {
        const qint64 first
            = std::clamp<qint64>(static_cast<qint64>(attributes.number("min")), 1, kColumnCount) - 1;
        const qint64 end = std::clamp(static_cast<qint64>(attributes.number("max")), first, kColumnCount);
        if (attributes.isTrue("hidden"))
            std::fill(m_outline.isColumnHidden.begin() + first, m_outline.isColumnHidden.begin() + end, true);
        std::fill(m_isNarrow.begin() + first, m_isNarrow.begin() + end,
                  attributes.number("width", 1) < kNarrowestReadableColumn);
    }

    void startRow(const XmlAttributes& attributes)
    {
        const qint64 previous = std::exchange(
            m_rowNumber, static_cast<qint64>(attributes.number("r", static_cast<double>(m_rowNumber + 1))));
        if (m_isInRow || m_rowNumber <= previous) // A later one would take an earlier one's place on screen.
            failInRow("is out of order");
        m_isInRow = true;
        m_column = 0;
        m_row.restart(m_rowNumber);
        m_row.isHidden = attributes.isTrue("hidden");
        m_isLow = attributes.number("ht", m_defaultHeight) < kLowestReadableRow;
    }

    void endRow()
    {
        m_isInRow = false;
        const bool hasContent = m_row.record.size() > 0;
        m_row.isHidden = m_row.isHidden || (m_isLow && hasContent);
        if (m_row.isHidden)
            m_outline.hideRows(m_rowNumber, m_rowNumber);
        if (hasContent && !m_handlers.row(m_row))
            halt = Error{ErrorCode::Cancelled, {}};
    }

    void startCell(const XmlAttributes& attributes)
    {
        const qint64 written = CellName::of(attributes["r"]).column;
        const qint64 previous = std::exchange(m_column, written > 0 ? written : m_column + 1);
        if (m_isInCell || m_column <= previous || m_column > kColumnCount)
            failInRow("has cells out of order");
        m_isInCell = true;
        m_cell = {typeNamed(attributes["t"]), static_cast<size_t>(std::max(0.0, attributes.number("s")))};
        m_stored.clear();
        m_inlineText.clear();
    }

    void startWithinCell(std::string_view element, const XmlAttributes& attributes)
    {
        if (element == "rPh")
            m_cell.isPhonetic = true;
        else if (element == "f" && attributes["t"] == "shared")
            m_cell.sharedAs = static_cast<qint64>(attributes.number("si"));
        else if (element == "f" && attributes["t"] == "array")
            addArray(attributes["ref"]);
        else if (element != "v")
            m_run.start(element, attributes);
    }

    void addArray(std::string_view range)
    {
        const CellName last = CellName::of(range.substr(range.find(':') + 1));
        m_arrays.add({m_rowNumber, last.row, m_column, last.column});
    }

    SheetValue valueOfCell(const CellStyle& style)
    {
        const std::string_view stored = trimmed(m_stored);
        if (stored.empty())
            return {};
        if (m_cell.type == Type::Shared) {
            size_t index = m_book.strings.size();
            std::from_chars(stored.begin(), stored.end(), index);
            if (index >= m_book.strings.size()) {
                failInRow("refers to text that is not there");
                return {};
            }
            m_book.strings[index].isUsed = true;
            m_cell.sharedRuns = m_book.strings[index].runs.get();
            return {m_book.strings[index].text, ValueKind::Text};
        }
        if (m_cell.type == Type::Boolean && (stored == "0" || stored == "1"))
            return {stored == "1" ? "TRUE" : "FALSE", ValueKind::Boolean};
        if (m_cell.type == Type::Date && stored.size() >= 10 && stored[4] == '-'
            && kDateTimeBytes.hasAllOf(stored))
            return isoDateAsMeant(stored, m_book.styles.countsFrom1904);
        return isNumeric() ? numberAsMeant(stored, style, m_book.styles.countsFrom1904)
                           : SheetValue{unescapeCellText(m_stored),
                                        m_cell.type == Type::Date ? ValueKind::Date : ValueKind::Text};
    }

    bool isNumeric() const { return m_cell.type == Type::Number; }

    void addFormula(size_t column)
    {
        const std::string& text = m_row.formulas.emplace_back(column, m_formula).second;
        if (m_cell.sharedAs && !text.empty())
            m_shared[*m_cell.sharedAs] = {std::make_shared<const std::string>(text), m_rowNumber, m_column};
        else if (const auto first = m_cell.sharedAs ? m_shared.find(*m_cell.sharedAs) : m_shared.end();
                 first != m_shared.end())
            m_row.copies.push_back({column, first->second.text, m_rowNumber - first->second.row,
                                    m_column - first->second.column});
    }

    void endCell()
    {
        m_isInCell = false;
        const auto column = static_cast<size_t>(m_column - 1);
        const bool isStyled = m_cell.style < m_isStyleUsed.size();
        const CellStyle& style = isStyled ? m_book.styles.styles[m_cell.style] : plainStyle();
        SheetValue value = valueOfCell(style);
        if (!m_inlineText.empty())
            value = {std::move(value.text) + unescapeCellText(m_inlineText)};
        if (trimmed(value.text).empty() && !m_cell.hasFormula)
            return;

        CellLook look = lookOf(column, style, value);
        if (m_cell.hasFormula)
            addFormula(column);
        if (m_cell.hasFormula || m_arrays.has(m_rowNumber, column)) {
            value.isResult = !value.text.empty();
            look.isUncalculated
                = isNumeric() && (value.text.empty() || (m_book.awaitsCalculation && value.number == 0));
            if (value.text.empty() && isNumeric())
                value.text = '=' + m_formula;
        }
        m_row.addLook(look);
        if (isStyled)
            m_isStyleUsed[m_cell.style] = true;
        if (m_isNarrow[column])
            m_outline.isColumnHidden[column] = true;
        // A format can pass any number off as a date, though few as one of our own times.
        if (value.kind == ValueKind::Date && !value.text.starts_with("19") && !value.text.starts_with("20")
            && value.text.size() >= 10)
            m_handlers.tell({}, m_stored);
        const auto isUnseen = [&](const RunLooks* runs) { return runs && runs->areUnseenIn(style); };
        const bool hasUnseenRun = isUnseen(m_cell.runs.get()) || isUnseen(m_cell.sharedRuns);
        if (const auto added
            = m_row.set(column, value, style, hasUnseenRun ? Disguise::Unseen : Disguise::None);
            !added)
            halt = added.error();
    }

    const XlsxCommons& m_book;
    const SheetHandlers& m_handlers;
    XlsxRules m_rules;
    LookReader m_run;
    std::vector<bool> m_isStyleUsed;
    std::map<qint64, SharedFormula> m_shared;
    SheetOutline m_outline;
    SheetRow m_row;
    Cell m_cell;
    // The cell's texts, whose memory serves again.
    std::string m_stored;
    std::string m_inlineText;
    std::string m_formula;
    ArrayResults m_arrays;
    std::vector<bool> m_isNarrow = std::vector<bool>(kMaxColumns);
    double m_defaultHeight = kLowestReadableRow;
    qint64 m_rowNumber = 0;
    qint64 m_column = 0;

    bool m_hasPassedCells = false;
    bool m_isInRow = false;
    bool m_isInCell = false;
    bool m_isLow = false;
    bool m_isInList = false;
};

} // namespace

Result<SheetOutline> readXlsxSheet(const ReaderContext::Unpack& part, const XlsxCommons& commons,
                                   const SheetHandlers& handlers)
{
    SheetVisitor visitor(commons, handlers);
    TRY(readXml(part, visitor));
    return visitor.finish();
}

std::string unescapeCellText(std::string_view text)
{
    if (text.find("_x") == std::string_view::npos && text.find('\r') == std::string_view::npos)
        return std::string(text);
    static const QRegularExpression escape("_x([0-9A-Fa-f]{4})_");
    const QString written = toQString(text);
    QString plain;
    qsizetype copied = 0;
    for (const QRegularExpressionMatch& match : escape.globalMatch(written)) {
        plain += written.sliced(copied, match.capturedStart() - copied)
                 + QChar(match.captured(1).toUShort(nullptr, 16));
        copied = match.capturedEnd();
    }
    return plain.append(written.sliced(copied)).replace("\r\n", "\n").replace('\r', '\n').toStdString();
}

} // namespace countersign
