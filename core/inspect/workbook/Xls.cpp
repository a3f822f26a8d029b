// Excel 97 to 2003 (BIFF8), for its values. FreeXL would drop formulas' results and booleans without a word.

#include "base/Units.h"
#include "inspect/FileType.h"
#include "inspect/office/CompoundFile.h"
#include "inspect/workbook/Biff.h"
#include "inspect/workbook/CellStyles.h"
#include "inspect/workbook/Workbook.h"

#include <QLocale>

#include <map>

namespace countersign {
namespace {

struct XlsValue : SheetValue {
    const CellStyle* style = nullptr;
};

struct XlsSheet {
    std::map<std::pair<int, int>, XlsValue> cells; ///< By row and column, from 0.
    std::map<int, bool> isRowHidden;
    SheetOutline outline;
};

/// A 30-bit integer or the top of a double, either of them perhaps in hundredths.
double unpackRk(quint32 rk)
{
    const double value
        = (rk & 2) != 0 ? static_cast<qint32>(rk) >> 2 : std::bit_cast<double>(quint64{rk & ~3U} << 32);
    return (rk & 1) != 0 ? value / 100 : value;
}

XlsValue booleanOrError(int value, bool isError)
{
    static const QMap<int, const char*> errors{{0, "#NULL!"}, {7, "#DIV/0!"}, {15, "#VALUE!"},
                                               {23, "#REF!"}, {29, "#NAME?"}, {36, "#NUM!"}};
    if (isError)
        return {{errors.value(value, "#N/A")}};
    return {{value != 0 ? "TRUE" : "FALSE", ValueKind::Boolean}};
}

class XlsWorkbook final : public Workbook {
public:
    XlsWorkbook(QByteArray stream, bool hasMacros)
        : m_stream(std::move(stream))
        , m_hasMacros(hasMacros)
    {
        mediaType = kXls;
    }

    Result<> load()
    {
        QMap<int, QString> formats;
        for (BiffReader in(m_stream, 0); TRY(in.next());) {
            if (in.type() == biff::kFilePass)
                return encrypted();
            if (in.type() == biff::kBoundSheet) {
                addSheet(in);
            } else if (in.type() == biff::kDateMode) {
                m_countsFrom1904 = in.take<quint16>() != 0;
            } else if (in.type() == biff::kFormat) {
                const int id = in.take<quint16>();
                formats[id] = in.takeString(in.take<quint16>());
            } else if (in.type() == biff::kXf) {
                const int id = static_cast<int>(in.take<quint32>() >> 16);
                m_styles.push_back({NumberFormat::of(id, formats.value(id).toStdString(), m_countsFrom1904)});
            } else if (in.type() == biff::kSharedStrings) {
                for (in.skip(8); !in.isAtEndOfRecord();)
                    m_strings.push_back(in.takeString(in.take<quint16>()).toStdString());
            }
        }
        return std::ssize(sheets) > kMaxSheets ? pastLimit(counted(kMaxSheets, "sheet")) : Result<>();
    }

    Result<SheetOutline> readAsStored(const SheetEntry& entry, const SheetHandlers& handlers) const override
    {
        XlsSheet sheet = entry.hasCells ? TRY(readCells(m_offsets[entry.position])) : XlsSheet();
        for (const auto& [row, isHidden] : sheet.isRowHidden) {
            if (isHidden)
                sheet.outline.hideRows(row + 1, row + 1);
        }
        SheetRow row;
        for (auto cell = sheet.cells.begin(); cell != sheet.cells.end();) {
            const int number = cell->first.first;
            row.restart(number + 1);
            row.isHidden = sheet.isRowHidden[number];
            for (; cell != sheet.cells.end() && cell->first.first == number; ++cell) {
                const XlsValue& value = cell->second;
                const CellStyle& style = value.style ? *value.style : m_plain;
                row.addLook(lookOf(cell->first.second, style, value));
                if (!trimmed(value.text).empty())
                    TRY(row.set(cell->first.second, value, style));
            }
            if (row.record.size() > 0 && !handlers.row(row))
                break;
        }
        return sheet.outline;
    }

    Result<> checkRest(ReaderContext& context) const override
    {

        if (m_hasMacros)
            context.reportOfWholeFile("active.macro", kHasMacros);
        return {};
    }

private:
    void addSheet(BiffReader& in)
    {
        constexpr int kMacroSheet = 1;
        m_offsets.push_back(in.take<quint32>());
        const bool isHidden = (in.take<quint8>() & 3) != 0;
        const int kind = in.take<quint8>();
        m_hasMacros = m_hasMacros || kind == kMacroSheet;
        sheets.push_back({in.takeString(in.take<quint8>()), sheets.size(), isHidden, kind <= kMacroSheet});
    }

    XlsValue numberIn(double value, size_t style) const
    {
        const std::string stored
            = std::abs(value) < 1e15 && value == std::floor(value)
                  ? std::to_string(static_cast<qint64>(value))
                  : QByteArray::number(value, 'g', QLocale::FloatingPointShortest).toStdString();
        const CellStyle& known = style < m_styles.size() ? m_styles[style] : m_plain;
        return {numberAsMeant(stored, known, m_countsFrom1904), &known};
    }

    /// A result that is no number says what it is instead. Text follows in a record of its own.
    XlsValue resultIn(quint64 bits, size_t style) const
    {
        if (bits >> 48 != 0xFFFF)
            return numberIn(std::bit_cast<double>(bits), style);
        const int kind = static_cast<int>(bits & 0xFF);
        return kind == 1 || kind == 2 ? booleanOrError(static_cast<int>(bits >> 16 & 0xFF), kind == 2)
                                      : XlsValue();
    }

    Result<XlsValue> valueIn(BiffReader& in) const
    {
        const size_t style = in.take<quint16>();
        switch (in.type()) {
        case biff::kNumber:
            return numberIn(std::bit_cast<double>(in.take<quint64>()), style);
        case biff::kRk:
        case biff::kRunOfRk:
            return numberIn(unpackRk(in.take<quint32>()), style);
        case biff::kFormula:
            return resultIn(in.take<quint64>(), style);
        case biff::kBooleanOrError: {
            const int both = in.take<quint16>();
            return booleanOrError(both & 0xFF, both >> 8 != 0);
        }
        case biff::kSharedLabel:
            if (const size_t index = in.take<quint32>(); index < m_strings.size())
                return XlsValue{{m_strings[index]}};
            return damaged("A cell refers to text that is not there.");
        default:
            return XlsValue{{in.takeString(in.take<quint16>()).toStdString()}};
        }
    }

    Result<XlsSheet> readCells(qsizetype offset) const
    {
        constexpr int kColumns = 256;
        constexpr qsizetype kRkBytes = 6;
        XlsSheet sheet;
        std::pair<int, int> last;
        for (BiffReader in(m_stream, offset); TRY(in.next());) {
            if (std::ranges::find(biff::kCells, in.type()) != biff::kCells.end()) {
                last.first = in.take<quint16>();
                last.second = in.take<quint16>() - 1;
                do {
                    if (++last.second >= kColumns)
                        return damaged("A cell lies outside its sheet.");
                    XlsValue& value = sheet.cells[last] = TRY(valueIn(in));
                    value.isResult = in.type() == biff::kFormula;
                } while (in.type() == biff::kRunOfRk && in.left() >= kRkBytes);
            } else if (in.type() == biff::kFormulaText) {
                sheet.cells[last]
                    = {{.text = in.takeString(in.take<quint16>()).toStdString(), .isResult = true}};
            } else if (in.type() == biff::kRow) {
                const int row = in.take<quint16>();
                in.skip(10);
                sheet.isRowHidden[row] = (in.take<quint16>() & 0x20) != 0;
            } else if (in.type() == biff::kColumnInfo) {
                const int first = in.take<quint16>();
                const int end = std::min(in.take<quint16>() + 1, kColumns);
                const bool hasNoWidth = in.take<quint16>() == 0;
                in.skip(2);
                const bool isHidden = (in.take<quint16>() & 1) != 0 || hasNoWidth;
                for (int column = first; isHidden && column < end; ++column)
                    sheet.outline.isColumnHidden[column] = true;
            }
        }
        return sheet;
    }

    QByteArray m_stream;
    bool m_hasMacros;
    bool m_countsFrom1904 = false;
    std::vector<qsizetype> m_offsets;
    std::vector<CellStyle> m_styles;
    CellStyle m_plain;
    std::vector<std::string> m_strings;
};

} // namespace

OpenedWorkbook openXls(const Source& source)
{
    const CompoundFile file = TRY(CompoundFile::open(source));
    if (file.has("EncryptedPackage"))
        return encrypted();
    if (!file.has("Workbook")) // Files from before 1997 call it "Book".
        return nullptr;
    auto book = std::make_shared<XlsWorkbook>(TRY(file.read("Workbook")), file.hasMacros());
    TRY(book->load());
    return book;
}

} // namespace countersign
