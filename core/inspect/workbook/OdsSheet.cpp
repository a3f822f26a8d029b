#include "inspect/workbook/OdsSheet.h"

#include "base/Units.h"
#include "inspect/ByteSet.h"
#include "inspect/sources/Vocabulary.h"
#include "inspect/workbook/CellStyles.h"
#include "inspect/workbook/OdsRules.h"
#include "inspect/workbook/OdsValues.h"

namespace countersign {
namespace {

constexpr qint64 kMaxRepeatedCells = 20'000'000; // A few bytes can ask for any number of them.

qint64 repeatsIn(const XmlAttributes& attributes, std::string_view name)
{
    return std::max<qint64>(1, static_cast<qint64>(attributes.number(name, 1)));
}

bool isCollapsed(const XmlAttributes& attributes)
{
    return !attributes["visibility"].empty() && attributes["visibility"] != "visible";
}

std::string_view storedIn(const XmlAttributes& cell, OdsType type, std::string_view typeName)
{
    switch (type) {
    case OdsType::Number:
    case OdsType::Percentage:
        return cell["value"];
    case OdsType::String:
        return cell["string-value"];
    case OdsType::Date:
        return cell["date-value"];
    case OdsType::None:
        return {};
    default:
        return cell[std::string(typeName) + "-value"];
    }
}

class OdsSheetVisitor : public XmlVisitor {
public:
    OdsSheetVisitor(const OdsStyles& styles, const SheetHandlers& handlers)
        : m_styles(styles)
        , m_handlers(handlers)
        , m_rules(styles)
    {
    }

    SheetOutline finish()
    {
        std::vector<std::string> names;
        std::vector<const CellStyle*> used;
        for (const auto& [name, style] : m_used) {
            names.push_back(name);
            used.push_back(style);
        }
        m_outline.rules = m_rules.take(names);
        m_outline.weighRules(used);
        return std::move(m_outline);
    }

    void start(std::string_view element, const XmlAttributes& attributes) override
    {
        const XmlAttributes own = attributes.qualified();
        const bool isUsual = element == "table-cell" || element == "p";
        if (m_floatDepth > 0 || (!isUsual && (floatsOverCell(element) || element == "shapes")))
            ++m_floatDepth; // The workbook reads these itself.
        else if (m_isInCell)
            startWithinCell(element, own);
        else if (element == "table-cell" || element == "covered-table-cell")
            startCell(own, element != "table-cell");
        else if (element == "table-row")
            startRow(own);
        else if (element == "table-column")
            addColumns(own);
        else
            m_rules.start(element, attributes);
    }

    void characters(std::string_view text) override
    {
        if (m_floatDepth == 0 && m_paragraphDepth > 0)
            m_cell.shown += text;
    }

    void end(std::string_view element, std::string_view text) override
    {
        if (m_floatDepth > 0)
            --m_floatDepth;
        else if (m_paragraphDepth > 0)
            --m_paragraphDepth;
        else
            endOutsideText(element, text);
    }

    bool isRepetitive() const override { return true; }

private:
    using NamedStyle = std::pair<const std::string, const CellStyle*>;

    /// There is one for all the cells, so that its texts' memory serves again.
    struct Cell {

        std::string styleName;
        OdsType type = OdsType::None;
        std::string stored;
        std::string shown;
        std::string formula;
        qint64 repeats = 1;
        int paragraphs = 0;
        bool hasFormula = false;
        bool isUnseen = false;
    };

    const std::string& styleNameOfCell(size_t column) const
    {
        return !m_cell.styleName.empty()                              ? m_cell.styleName
               : m_rowStyle.empty() && column < m_columnStyles.size() ? m_columnStyles[column]
                                                                      : m_rowStyle;
    }

    const CellStyle& styleOfCell(size_t column)
    {
        const std::string& name = styleNameOfCell(column);
        // Most cells have the style of the one above.
        const NamedStyle*& recent = m_recentStyles[column % m_recentStyles.size()];
        if (!recent || recent->first != name) {
            auto used = m_used.find(name);
            if (used == m_used.end())
                used = m_used.emplace(name, &m_styles.cellStyle(name)).first;
            recent = &*used;
        }
        return *recent->second;
    }

    void endOutsideText(std::string_view element, std::string_view text)
    {
        m_handlers.tell(element, text);
        if (m_isInCell && element.ends_with("table-cell"))
            endCell();
        else if (m_isInRow && element == "table-row")
            endRow();
    }

    void addColumns(const XmlAttributes& attributes)
    {
        const size_t first = m_columnStyles.size();
        const size_t end
            = std::min<size_t>(kMaxColumns, first + repeatsIn(attributes, "number-columns-repeated"));
        m_columnStyles.resize(end, std::string(attributes["default-cell-style-name"]));
        m_isNarrow.resize(end, m_styles.hidesRange(attributes["style-name"]));
        for (size_t column = first; isCollapsed(attributes) && column < end; ++column)
            m_outline.isColumnHidden[column] = true;
    }

    void startRow(const XmlAttributes& attributes)
    {
        if (std::exchange(m_isInRow, true))
            halt = damaged("A row of a sheet lies inside another.").value();
        m_row.restart(m_rowNumber + 1);
        m_row.isHidden = isCollapsed(attributes);
        m_isLow = m_styles.hidesRange(attributes["style-name"]);
        m_rowStyle = attributes["default-cell-style-name"];
        m_rowRepeats = repeatsIn(attributes, "number-rows-repeated");
        m_column = 0;
    }

    void endRow()
    {
        m_isInRow = false;
        const qint64 first = m_rowNumber + 1;
        const auto width = static_cast<qint64>(m_row.record.size());
        m_rowNumber += m_rowRepeats;
        m_row.isHidden = m_row.isHidden || (m_isLow && width > 0);
        if (m_row.isHidden)
            m_outline.hideRows(first, m_rowNumber);
        countRepeats((m_rowRepeats - 1) * (width + std::ssize(m_row.record.bytes()) / 16));
        for (qint64 number = first; width > 0 && number <= m_rowNumber && !halt; ++number) {
            m_row.record.renumber(number);
            if (!m_handlers.row(m_row))
                halt = Error{ErrorCode::Cancelled, {}};
        }
    }

    void countRepeats(qint64 cells)
    {
        m_repeatedCells += cells;
        if (m_repeatedCells > kMaxRepeatedCells)
            halt = pastLimit(counted(kMaxRepeatedCells, "repeated cell")).value();
    }

    void startCell(const XmlAttributes& attributes, bool isCovered)
    {
        if (!m_isInRow)
            halt = damaged("A cell of a sheet lies in no row.").value();
        m_isInCell = true;
        const std::string_view type = attributes["value-type"];
        const std::string_view formula = attributes["formula"];
        m_cell.styleName = attributes["style-name"];
        m_cell.type = odsTypeNamed(type);
        m_cell.stored = storedIn(attributes, m_cell.type, type);
        m_cell.shown.clear();
        m_cell.repeats = repeatsIn(attributes, "number-columns-repeated");
        m_cell.paragraphs = 0;
        m_cell.hasFormula = !formula.empty();
        m_cell.isUnseen = isCovered;
        if (!m_cell.hasFormula)
            return;
        m_cell.formula = formula.substr(formula.find('=') + 1);
        if (!attributes["number-matrix-rows-spanned"].empty()) {
            const auto left = static_cast<qint64>(m_column);
            m_arrays.add({m_rowNumber + 1, m_rowNumber + repeatsIn(attributes, "number-matrix-rows-spanned"),
                          left + 1, left + repeatsIn(attributes, "number-matrix-columns-spanned")});
        }
    }

    void startWithinCell(std::string_view element, const XmlAttributes& attributes)
    {
        if (m_paragraphDepth == 0 && element != "p" && element != "h") {
            if (element.starts_with("table") || element == "covered-table-cell")
                halt = damaged("A cell of a sheet holds another table.").value();
            return;
        }
        if (m_paragraphDepth++ == 0 ? m_cell.paragraphs++ > 0 : element == "line-break")
            m_cell.shown += '\n';
        else if (element == "s")
            m_cell.shown.append(std::min(repeatsIn(attributes, "c"), kKiB), ' ');
        else if (element == "tab")
            m_cell.shown += '\t';
        else if (element == "span" && m_styles.hidesText(styleNameOfCell(m_column), attributes["style-name"]))
            m_cell.isUnseen = true;
    }

    void endCell()
    {
        m_isInCell = false;
        const size_t first = std::exchange(m_column, m_column + m_cell.repeats);
        if (m_cell.stored.empty() && trimmed(m_cell.shown).empty() && !m_cell.hasFormula)
            return;
        const CellStyle& style = styleOfCell(first);
        SheetValue value
            = m_cell.stored.empty() ? SheetValue{m_cell.shown} : odsValue(m_cell.type, m_cell.stored, style);
        std::string& text = value.text;
        CellLook look{.isStruck = style.isStruck};
        if (value.kind == ValueKind::Number && m_cell.shown != text
            && m_cell.shown.find_first_not_of("0123456789.,") != std::string::npos) {
            const Currency currency = Currency::within(m_cell.shown);
            if (currency.isStated())
                look.words = currency.text();
            if (!currency.isStated() && looksLikeCode(m_cell.shown) && kDigitBytes.hasAllOf(text))
                look.masked = m_cell.shown;
        }
        value.isResult = !text.empty() && (m_cell.hasFormula || m_arrays.has(m_rowNumber + 1, first));
        if (m_cell.hasFormula && text.empty() && m_cell.type == OdsType::None) {
            look.isUncalculated = true;
            text = '=' + m_cell.formula;
        }
        if (m_cell.type == OdsType::String && m_cell.shown != text
            && trimmed(m_cell.shown) != trimmed(style.show(kNotANumber, text)))
            m_handlers.tell("p", m_cell.shown);
        else if (m_cell.shown != text
                 && std::ranges::any_of(m_cell.shown, [](char c) { return c >= 'A' || c < 0; }))
            m_handlers.tell({}, m_cell.shown);
        if (trimmed(text).empty() && !m_cell.hasFormula)
            return;
        if (m_column > kMaxColumns)
            halt = pastLimit(counted(kMaxColumns, "column")).value();
        countRepeats(m_cell.repeats - 1);

        const Disguise atLeast = m_cell.isUnseen         ? Disguise::Unseen
                                 : m_cell.paragraphs > 0 ? disguiseBySavedText(value, m_cell.shown, style)
                                                         : Disguise::None;
        for (size_t column = first; column < m_column && !halt; ++column) {
            if (const auto added = m_row.set(column, value, style, atLeast); !added)
                halt = added.error();
            look.column = column;
            m_row.addLook(look);
            if (m_cell.hasFormula)
                m_row.formulas.emplace_back(column, m_cell.formula);
            if (column < m_isNarrow.size() && m_isNarrow[column])
                m_outline.isColumnHidden[column] = true;
        }
    }

    const OdsStyles& m_styles;
    const SheetHandlers& m_handlers;
    OdsRules m_rules;
    SheetOutline m_outline;
    std::vector<std::string> m_columnStyles;
    std::vector<bool> m_isNarrow;
    SheetRow m_row;
    std::string m_rowStyle;
    Cell m_cell;
    std::map<std::string, const CellStyle*> m_used;
    std::array<const NamedStyle*, 256> m_recentStyles{}; ///< By column.
    ArrayResults m_arrays;
    qint64 m_rowNumber = 0;
    qint64 m_rowRepeats = 1;
    qint64 m_repeatedCells = 0;
    size_t m_column = 0;
    int m_floatDepth = 0;
    int m_paragraphDepth = 0;
    bool m_isInRow = false;
    bool m_isInCell = false;
    bool m_isLow = false;
};

} // namespace

bool isOdfShape(std::string_view element)
{
    static constexpr auto kElements = std::to_array<std::string_view>(
        {"frame", "custom-shape", "rect", "ellipse", "circle", "line", "polygon", "regular-polygon",
         "polyline", "path", "connector", "caption", "measure", "g", "control", "scene", "page-thumbnail"});
    return std::ranges::find(kElements, element) != kElements.end();
}

bool floatsOverCell(std::string_view element)
{
    return element == "annotation" || isOdfShape(element);
}

Result<SheetOutline> readOdsSheet(const ReaderContext::Unpack& xml, const OdsStyles& styles,
                                  const SheetHandlers& handlers)
{
    OdsSheetVisitor visitor(styles, handlers);
    TRY(readXml(xml, visitor));
    return visitor.finish();
}

} // namespace countersign
