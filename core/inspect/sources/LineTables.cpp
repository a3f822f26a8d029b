#include "inspect/Utf8.h"
#include "inspect/pdf/PdfPages.h"
#include "inspect/pdf/QuotableText.h"
#include "inspect/sources/SourceTables.h"

#include <QPdfSelection>
#include <QRegularExpression>

namespace countersign {

namespace {

/// A stretch of a line, with where it lies across the page.
struct Stretch {
    std::string text;
    double left = 0;
    double right = 0;

    bool overlaps(const Stretch& other) const { return left < other.right && other.left < right; }
    double distanceTo(const Stretch& other) const
    {
        return std::abs(left + right - other.left - other.right);
    }
};

/// Where some characters of a page's text are. Asking is slow, so it gives up after a while.
using Locate = std::function<std::optional<Stretch>(qsizetype index, qsizetype length)>;

/// Makes a table of lines that each have a key and some figures. A figure's column follows from its order in
/// a line that has them all, and otherwise from where it lies.
class LineReader {
public:
    explicit LineReader(const TableWish& wish)
        : m_wish(wish)
    {
    }

    Result<SourceTables> readPage(const QString& text, const Locate& locate, qint64 page)
    {
        const std::vector<TextLine> lines = linesOf(text);
        SourceTables tables;
        const TextLine* header = nullptr;
        for (auto first = lines.begin(); first != lines.end();) {
            if (first->isHeader) {
                header = &*first++;
                continue;
            }
            const auto end
                = std::find_if(first, lines.end(), [](const TextLine& line) { return line.isHeader; });
            appendTables(tables, TRY(readSection({first, end}, header, locate, page)));
            first = end;
        }
        return tables;
    }

private:
    struct Figure {
        std::string text;
        qsizetype index = 0;
        qsizetype length = 0;
        bool isMoney = false;
    };

    struct TextLine {
        qsizetype index = 0;
        QString text;
        std::string key;
        std::vector<Figure> figures;
        bool isHeader = false;
    };

    std::vector<TextLine> linesOf(const QString& text) const
    {
        static const QRegularExpression anyLine(R"([^\r\n]+)");
        std::vector<TextLine> lines;
        for (const QRegularExpressionMatch& match : anyLine.globalMatch(text)) {
            TextLine line{match.capturedStart(), match.captured()};
            const std::string bytes = line.text.toStdString();
            const std::string_view firstWord = trimmed(bytes).substr(0, trimmed(bytes).find_first_of(" \t"));
            const auto key = m_wish.isKey(firstWord) ? firstWord : keyIn(bytes, m_wish.isKey);
            // A line that begins with another identifier is that one's, whatever it goes on to mention.
            if (key && (*key == firstWord || !looksLikeCode(firstWord)))
                line.key = *key;
            const char* reached = bytes.data();
            qsizetype index = line.index;
            for (const FoundAmount& found : amountsIn(bytes)) {
                const auto gap = static_cast<size_t>(found.text.data() - reached);
                index += toQString({reached, gap}).size();
                reached += gap;
                if (line.key.empty() || found.text.data() > key->data())
                    line.figures.push_back({std::string(found.text), index, toQString(found.text).size(),
                                            found.amount.looksLikeMoney()});
            }
            line.isHeader = line.key.empty() && std::ranges::none_of(line.figures, &Figure::isMoney)
                            && line.text.simplified().contains(' ')
                            && std::ranges::any_of(line.text.split(' '),
                                                   [](const QString& word) {
                                                       return senseOf(word.toStdString()) == Sense::Price;
                                                   })
                            && (namesIdentifier(firstWord) || namesIdentifier(bytes));
            if (line.isHeader || (!line.key.empty() && !line.figures.empty()))
                lines.push_back(std::move(line));
        }
        return lines;
    }

    /// Words with no more than a space between them are one heading.
    static std::vector<Stretch> headingsOf(const TextLine& header, const Locate& locate)
    {
        static const QRegularExpression anyWord(R"(\S+)");
        std::vector<Stretch> headings;
        for (const QRegularExpressionMatch& word : anyWord.globalMatch(header.text)) {
            const auto place = locate(header.index + word.capturedStart(), word.capturedLength());
            if (!place)
                continue;
            const double letterWidth
                = (place->right - place->left) / static_cast<double>(word.capturedLength());
            if (!headings.empty() && place->left - headings.back().right < 1.3 * letterWidth)
                headings.back() = {headings.back().text + ' ' + word.captured().toStdString(),
                                   headings.back().left, place->right};
            else
                headings.push_back({word.captured().toStdString(), place->left, place->right});
        }
        return headings;
    }

    Result<SourceTables> readSection(std::span<const TextLine> lines, const TextLine* header,
                                     const Locate& locate, qint64 page)
    {
        if (header)
            m_headings = headingsOf(*header, locate);

        // Counts and sizes are passed over, unless the prices are whole numbers too.
        const bool hasMoney = std::ranges::any_of(
            lines, [](const TextLine& line) { return std::ranges::any_of(line.figures, &Figure::isMoney); });
        const auto figuresOf = [&](const TextLine& line) {
            std::vector<Figure> figures = line.figures;
            std::erase_if(figures, [&](const Figure& figure) { return hasMoney && !figure.isMoney; });
            return figures;
        };
        std::map<size_t, int, std::greater<>> counts;
        for (const TextLine& line : lines)
            counts[figuresOf(line).size()] += figuresOf(line).empty() ? 0 : 1;
        const size_t usual
            = std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; })->first;
        const TextLine& model
            = *std::ranges::find(lines, usual, [&](const TextLine& line) { return figuresOf(line).size(); });

        const std::vector<Stretch> columns = columnsUnder(figuresOf(model), locate);
        std::vector<std::string> names{kIdentifierColumn, "Line"};
        std::ranges::transform(columns, std::back_inserter(names), &Stretch::text);
        SourceTable table{.name = page < 0 ? QString() : QString::number(page + 1),
                          .header = recordOf(names),
                          .page = page};
        table.columns = {{}, {.isProse = true}};
        TableBuilder builder(std::move(table), m_wish);
        for (const TextLine& line : lines) {
            std::vector<std::string> cells{line.key, line.text.simplified().toStdString()};
            cells.resize(names.size());
            const std::vector<Figure> figures = figuresOf(line);
            // Its last figure must end the line as the model's does, or one in its name may have made up the
            // count.
            const bool isUsual = figures.size() == usual && columns.size() == usual
                                 && wordsAfter(line, figures) == wordsAfter(model, figuresOf(model));
            for (size_t at = 0; isUsual && at < usual; ++at)
                cells[2 + at] = figures[at].text;
            for (const Figure& figure : isUsual ? std::vector<Figure>() : line.figures) {
                const auto place = locate(figure.index, figure.length);
                const auto column = std::ranges::find_if(
                    columns, [&](const Stretch& each) { return place && each.overlaps(*place); });
                if (column != columns.end()) {
                    std::string& cell = cells[2 + (column - columns.begin())];
                    cell.append(cell.empty() ? "" : "\n").append(figure.text);
                }
            }
            TRY(builder.add(recordOf(cells)));
        }
        return builder.finish();
    }

    static qsizetype wordsAfter(const TextLine& line, const std::vector<Figure>& figures)
    {
        return line.text.sliced(figures.front().index - line.index).simplified().count(' ');
    }

    /// One for each figure of a line that has them all, and one for each other heading that could be a price.
    std::vector<Stretch> columnsUnder(const std::vector<Figure>& figures, const Locate& locate) const
    {
        std::vector<Stretch> columns;
        for (const Figure& figure : figures) {
            Stretch column = locate(figure.index, figure.length).value_or(Stretch());
            const auto heading = std::ranges::min_element(m_headings, {}, [&](const Stretch& each) {
                return std::pair(!each.overlaps(column), each.distanceTo(column));
            });
            column.text = heading != m_headings.end() && column.right > 0 ? heading->text
                          : figure.isMoney                                ? "Amount"
                                                                          : "Number";
            if (std::ranges::count(columns, column.text, &Stretch::text) > 0)
                column.text += ' ' + std::to_string(columns.size() + 1);
            columns.push_back(column);
        }
        for (const Stretch& heading : m_headings) {
            if (senseOf(heading.text) == Sense::Price
                && std::ranges::count(columns, heading.text, &Stretch::text) == 0)
                columns.push_back(heading);
        }
        return columns;
    }

    const TableWish& m_wish;
    std::vector<Stretch> m_headings; ///< They hold for later pages too.
};

} // namespace

Result<SourceTables> tablesInLines(std::string_view text, const TableWish& wish)
{
    // Each character is as wide as the next.
    const QString all = toQString(text);
    std::vector<qsizetype> breaks{-1};
    for (qsizetype at = 0; (at = all.indexOf(u'\n', at)) >= 0; ++at)
        breaks.push_back(at);
    const Locate locate = [&](qsizetype index, qsizetype length) {
        const auto left = static_cast<double>(index - *std::prev(std::ranges::upper_bound(breaks, index)));
        return Stretch{{}, left, left + static_cast<double>(length)};
    };
    return LineReader(wish).readPage(all, locate, -1);
}

Result<SourceTables> tablesInPdf(const QByteArray& bytes, const TableWish& wish)
{
    constexpr int kMostLookUpsInAPage = 300; // Each loads the page afresh.
    TRY(countPages(bytes));
    const std::unique_ptr<PdfPages> pages = TRY(PdfPages::open(bytes));
    const std::vector<PageGeometry> geometries = geometriesOf(bytes, *pages);
    LineReader reader(wish);
    SourceTables tables;
    for (int page = 0; page < pages->count(); ++page) {
        int lookUps = 0;
        const Locate locate = [&](qsizetype index, qsizetype length) -> std::optional<Stretch> {
            if (++lookUps > kMostLookUpsInAPage)
                return std::nullopt;
            const QRectF box = geometries.at(page).fromViewer().mapRect(
                pages->document()
                    .getSelectionAtIndex(page, static_cast<int>(index), static_cast<int>(length))
                    .boundingRectangle());
            return box.isEmpty() ? std::nullopt : std::optional(Stretch{{}, box.left(), box.right()});
        };
        appendTables(tables,
                     TRY(reader.readPage(TRY(quotableTextOf(*pages, page, geometries.at(page).fromViewer())),
                                         locate, page)));
    }
    return tables;
}

} // namespace countersign
