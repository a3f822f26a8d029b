#include "inspect/text/SourceText.h"

#include "base/Units.h"
#include "inspect/FileType.h"
#include "inspect/text/Highlight.h"

#include <re2/re2.h>

namespace countersign {
namespace {

constexpr qint64 kMaxSourceBytes = 512 * kMiB;
constexpr size_t kPieceBytes = Line::kMaxChars - 4;

/// A long line is shown in pieces of about equal size, each of whole characters.
size_t startOfPiece(std::string_view line, size_t piece)
{
    size_t at = std::min(piece * kPieceBytes, line.size());
    while (at < line.size() && (line[at] & 0xC0) == 0x80)
        ++at;
    return at;
}

size_t piecesOf(std::string_view line)
{
    return line.empty() ? 1 : (line.size() - 1) / kPieceBytes + 1;
}

/// Markup can write any character by its number, and some invisible ones by name.
std::string withCharacterReferencesUndone(std::string_view line)
{
    static const RE2 reference(R"((&(?:#[xX]0*([[:xdigit:]]{1,6});?|#0*(\d{1,7});?|(\w+);)))", RE2::Latin1);
    static const QMap<std::string, char32_t> named{{"shy", 0xAD},
                                                   {"ZeroWidthSpace", 0x200B},
                                                   {"zwnj", 0x200C},
                                                   {"zwj", 0x200D},
                                                   {"lrm", 0x200E},
                                                   {"rlm", 0x200F},
                                                   {"NoBreak", 0x2060},
                                                   {"af", 0x2061},
                                                   {"it", 0x2062},
                                                   {"ic", 0x2063},
                                                   {"ApplyFunction", 0x2061},
                                                   {"InvisibleTimes", 0x2062},
                                                   {"InvisibleComma", 0x2063},
                                                   {"NegativeVeryThinSpace", 0x200B},
                                                   {"NegativeThinSpace", 0x200B},
                                                   {"NegativeMediumSpace", 0x200B},
                                                   {"NegativeThickSpace", 0x200B}};
    std::string plain;
    re2::StringPiece rest(line.data(), line.size());
    re2::StringPiece whole;
    std::string hex;
    std::string decimal;
    std::string name;
    for (const char* copied = rest.data();
         RE2::FindAndConsume(&rest, reference, &whole, &hex, &decimal, &name); copied = rest.data()) {
        const char32_t c = !name.empty() ? named.value(name, U' ')
                           : hex.empty() ? QByteArray::fromStdString(decimal).toUInt()
                                         : QByteArray::fromStdString(hex).toUInt(nullptr, 16);
        plain.append(copied, whole.data()).append(QString::fromUcs4(&c, 1).toStdString());
    }
    return plain.append(rest.data(), rest.size());
}

} // namespace

Result<SourceText> SourceText::read(const Source& file, Encoding encoding)
{
    if (file.size > kMaxSourceBytes)
        return pastLimit(describeSize(kMaxSourceBytes) + " for a file of its type");
    SourceText source;
    source.m_bytes = TRY(decodeWhole(file, encoding));
    source.m_bytes.replace("\r\n", "\n").replace('\r', '\n');

    const std::string_view text = source.text();
    qint64 shown = 0;
    for (size_t start = 0; start < text.size();) {
        const size_t end = std::min(text.find('\n', start), text.size());
        source.m_starts.push_back(start);
        source.m_shownAs.push_back(
            std::exchange(shown, shown + static_cast<qint64>(piecesOf(text.substr(start, end - start)))));
        start = end + 1;
    }
    return source;
}

std::string_view SourceText::lineAt(size_t index) const
{
    const std::string_view rest = text().substr(m_starts[index]);
    return rest.substr(0, rest.find('\n'));
}

Finding SourceText::placeAt(size_t offset) const
{
    const auto after = std::ranges::upper_bound(m_starts, std::min(offset, text().size() - 1));
    if (after == m_starts.begin())
        return {.where = kWholeFile};
    const size_t index = after - m_starts.begin() - 1;
    return {.where = QString("line %1").arg(index + 1),
            .line
            = m_shownAs[index]
              + static_cast<qint64>((std::min(offset, text().size() - 1) - m_starts[index]) / kPieceBytes)};
}

void SourceText::markHidden(size_t begin, size_t end)
{
    // Ranges that touch become one.
    for (auto next = m_hidden.upper_bound(end);
         next != m_hidden.begin() && std::prev(next)->second >= begin;) {
        begin = std::min(begin, std::prev(next)->first);
        end = std::max(end, std::prev(next)->second);
        next = m_hidden.erase(std::prev(next));
    }
    m_hidden[begin] = end;
}

Line SourceText::markedLine(size_t begin, size_t end, const QString& type) const
{
    LineBuilder line;
    auto hidden = m_hidden.upper_bound(begin);
    if (hidden != m_hidden.begin() && std::prev(hidden)->second > begin)
        --hidden;
    for (; hidden != m_hidden.end() && hidden->first < end; ++hidden) {
        const size_t from = std::max(hidden->first, begin);
        highlight(text().substr(begin, from - begin), type, line);
        begin = std::min(hidden->second, end);
        line.add(toQString(text().substr(from, begin - from)), Mark::Hidden);
    }
    highlight(text().substr(begin, end - begin), type, line);
    return line.take();
}

Result<> SourceText::show(ReaderContext& context, const QString& type) const
{
    constexpr size_t kLinesPerStep = 256;
    // Between a drawing's or a page's commas stand coordinates, and not values.
    const bool hasFields = type != kSvg && type != kHtml && type != kXml;
    const bool hasReferences = !hasFields || type == kMarkdown;
    // Its reader has looked at the characters of each string.
    const bool checksCharacters = context.needsFindings() && type != kJson && type != kJsonLines;
    context.inspection.isSource = true;
    for (size_t index = 0; index < m_starts.size(); ++index) {
        if (index % kLinesPerStep == 0)
            TRY(context.step("Checking its lines", static_cast<qint64>(index), std::ssize(m_starts)));
        const std::string_view line = lineAt(index);
        const auto locate = [&] { return placeAt(m_starts[index]); };
        if (context.needsFindings())
            hasFields ? context.leaks.searchLine(line, locate)
                      : context.leaks.searchSetting(trimmed(line), locate);
        if (checksCharacters && hasReferences && line.find('&') != std::string_view::npos)
            context.checkCharacters(withCharacterReferencesUndone(line), locate);
        else if (checksCharacters)
            context.checkCharacters(line, locate);
        for (size_t piece = 0; piece < piecesOf(line); ++piece) {
            Line shown;
            if (context.needsLines(1))
                shown = markedLine(m_starts[index] + startOfPiece(line, piece),
                                   m_starts[index] + startOfPiece(line, piece + 1), type);
            shown.label = piece == 0 && context.needsLines(1) ? QString::number(index + 1) : QString();
            context.show(shown);
        }
    }
    return {};
}

} // namespace countersign
