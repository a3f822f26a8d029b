#include "inspect/workbook/CleanWorkbook.h"

#include "base/Json.h"
#include "inspect/FileType.h"
#include "inspect/redact/CellEraser.h"
#include "inspect/workbook/WorkbookRows.h"
#include "inspect/workbook/WorkbookWriter.h"

#include <QJsonDocument>

namespace countersign {
namespace {

/// What a first reading finds out, since a sheet says some of it only after its cells.
struct SheetSurvey {
    SheetOutline outline;
    std::vector<qsizetype> longest; ///< By column, in characters, of what can be seen.
};

bool isUnseenIn(const SheetRow& row, size_t column)
{
    return std::ranges::find(row.unseenCells, column) != row.unseenCells.end();
}

/// The copy has no formula to put such a zero right.
bool isStandInZero(const SheetRow& row, size_t column)
{
    const auto look = std::ranges::lower_bound(row.looks, column, {}, &CellLook::column);
    return row.cells[column].isZeroResult() && look != row.looks.end() && look->column == column
           && look->isUncalculated;
}

Result<SheetSurvey> surveySheet(const Workbook& book, const SheetEntry& sheet)
{
    SheetSurvey survey;
    survey.outline = TRY(book.readAsStored(
        sheet, {[&](const SheetRow& row) {
            survey.longest.resize(std::max(survey.longest.size(), row.record.size()));
            for (size_t column = 0; !row.isHidden && column < row.record.size(); ++column) {
                if (!isUnseenIn(row, column))
                    survey.longest[column]
                        = std::max<qsizetype>(survey.longest[column], std::ssize(row.record[column]));
            }
            return true;
        }}));
    if (survey.outline.canBlankConditionally)
        return damaged(
            "A conditional format can blank its cells, so there is no telling which values are visible.");
    return survey;
}

Result<> copySheet(const Workbook& book, const SheetEntry& sheet, CellEraser& eraser, SheetWriter& writer)
{
    eraser.startTable(&sheet - book.sheets.data(),
                      eraser.needsHeader() ? TRY(detectSheetLayout(book, sheet, {})).header : Record());
    const SheetSurvey survey = TRY(surveySheet(book, sheet));
    const SheetOutline& outline = survey.outline;
    std::vector<size_t> kept;
    std::vector<qsizetype> widths;
    for (size_t column = 0; column < survey.longest.size(); ++column) {
        if (!outline.isColumnHidden[column] && !eraser.dropsColumn(column)) {
            kept.push_back(column);
            widths.push_back(std::clamp<qsizetype>(survey.longest[column] + 2, 10, 60));
        }
    }

    // A sheet's name cannot have brackets.
    const QString name = eraser.erasedFrom(sheet.name);
    writer.startSheet(name == sheet.name ? name : QString("Sheet %1 (renamed)").arg(sheet.position + 1),
                      widths);
    MergedCells merges(outline.merges);
    auto hidden = outline.hiddenRows.begin();
    qint64 dropped = 0; // The rows close up, so that not even a gap tells of what was hidden.
    qint64 visibleRows = 0;
    std::vector<PlainCell> cells;
    TRY(book.read(sheet, {[&](const SheetRow& row) {
                      const qint64 number = row.record.start().line;
                      for (; hidden != outline.hiddenRows.end() && hidden->bottom < number; ++hidden)
                          dropped += hidden->bottom - hidden->top + 1;
                      const std::vector<size_t> covered = merges.coveredIn(row.record);
                      eraser.startRow(row.record);
                      if (row.isHidden)
                          return true;
                      const bool mayBeStyledHeader = visibleRows++ == 0 && sheet.hasStyledTable;
                      cells.clear();
                      for (const size_t column : kept) {
                          if (column >= row.record.size())
                              break;
                          const bool isSeen = (mayBeStyledHeader || !isUnseenIn(row, column))
                                              && std::ranges::count(covered, column) == 0;
                          QString text = isSeen ? eraser.textOf(row.record, column) : QString();
                          if (!text.isEmpty() && isStandInZero(row, column))
                              text = "(never calculated)";
                          const bool isWhole = isSeen && text == toQString(row.record[column]);
                          cells.push_back({text, isWhole ? row.kinds[column] : ValueKind::Text});
                      }
                      writer.addRow(number - dropped, cells);
                      return true;
                  }}));
    writer.endSheet();
    return {};
}

Result<> copyVisibleSheets(const Workbook& book, CellEraser& eraser, SheetWriter& writer)
{
    qint64 copied = 0;
    for (const SheetEntry& sheet : book.sheets) {
        if (!sheet.isHidden && sheet.hasCells) {
            TRY(copySheet(book, sheet, eraser, writer));
            ++copied;
        }
    }
    return copied == 0 ? damaged("It has no visible sheet of cells.") : Result<>();
}

class JsonLinesWriter final : public SheetWriter {
public:
    explicit JsonLinesWriter(ChunkSink sink)
        : m_sink(std::move(sink))
    {
    }

    void startSheet(const QString& name, const std::vector<qsizetype>&) override
    {
        m_pending += compactJson({{"sheet", name}}) + '\n';
    }

    void addRow(qint64, const std::vector<PlainCell>& cells) override
    {
        QJsonArray row;
        for (const PlainCell& cell : cells)
            row.append(cell.text);
        m_pending += QJsonDocument(row).toJson(QJsonDocument::Compact) + '\n';
        if (m_pending.size() >= kChunkBytes)
            flush();
    }

    void endSheet() override { flush(); }
    const Result<>& outcome() const { return m_outcome; }

private:
    void flush()
    {
        const QByteArray lines = std::exchange(m_pending, {});
        m_outcome = m_outcome.and_then([&] { return m_sink(lines); });
    }

    ChunkSink m_sink;
    QByteArray m_pending;
    Result<> m_outcome;
};

} // namespace

Result<QString> writeCleanWorkbook(const Workbook& book, CellEraser& eraser, const ChunkSink& sink)
{
    QString type = book.mediaType == kXls ? kXlsx : book.mediaType;
    const auto writer = type == kOds ? makeOdsWriter() : makeXlsxWriter(type);
    TRY(copyVisibleSheets(book, eraser, *writer));
    TRY(writeZip(writer->finish(), sink));
    return type;
}

Result<> writeVisibleValues(const Source& file, const ChunkSink& sink)
{
    const auto book = TRY(Workbook::open(file));
    if (!book)
        return damaged("It is not a workbook.");
    JsonLinesWriter writer(sink);
    CopyLedger unused;
    const Copying asItIs{file, {.keepsOtherHidden = true}, unused};
    CellEraser eraser(asItIs);
    TRY(copyVisibleSheets(*book, eraser, writer));
    return writer.outcome();
}

} // namespace countersign
