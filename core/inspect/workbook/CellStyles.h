#pragma once

#include "inspect/workbook/Palette.h"
#include "inspect/workbook/Sheet.h"

namespace countersign {

/// The styles of an xlsx file.
struct CellStyles {
    Palette palette;
    bool countsFrom1904 = false;
    std::vector<CellStyle> styles;
    std::vector<StyleChange> changes; ///< Those that conditional formats refer to.

    Result<> read(const Zip& zip, const QString& member);
};

/// Is told of the elements of a font, a fill, or a `dxf` that has both.
class LookReader {
public:
    explicit LookReader(const CellStyles& book)
        : m_book(book)
    {
    }

    void start(std::string_view element, const XmlAttributes& attributes);
    /// Each gives what has been read, and begins afresh.
    CellStyle takeStyle();
    StyleChange takeChange();
    /// For a run of text, whose font is read as any other.
    void endRun(std::string_view text, std::unique_ptr<RunLooks>& runs);

private:
    struct Seen {
        StyleChange change;
        bool isStruck = false;
        std::string group; ///< The font, fill or border that a colour is of.
        std::string pattern;
        std::optional<QRgb> foreground;
        std::optional<QRgb> background;
        std::vector<QRgb> stops;
    };

    std::optional<QRgb> paper() const;

    const CellStyles& m_book;
    Seen m_seen;
};

/// The colour that all of these look like, if there is one.
std::optional<QRgb> commonColour(const std::vector<QRgb>& colours);

/// A stored "2030-01-31T09:30:00" with a space, and without a time of midnight.
SheetValue isoDateAsMeant(std::string_view stored, bool countsFrom1904 = false);

/// "09:30:00", "36:00:00".
QString clockTime(qint64 seconds);

/// A stored number as the spreadsheet shows it to mean: dates in ISO 8601, and other numbers to 15 digits.
SheetValue numberAsMeant(std::string_view stored, ValueKind meaning, int paddedDigits, bool countsFrom1904);
SheetValue numberAsMeant(std::string_view stored, const CellStyle& style, bool countsFrom1904);

} // namespace countersign
