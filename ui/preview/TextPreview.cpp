#include "preview/TextPreview.h"

#include "findings/MediaTypes.h"

namespace countersign::ui {
namespace {

constexpr qint64 kLinesPerPart = 500;
constexpr qint64 kBytesPerPart = 4096;
constexpr qsizetype kBytesPerLine = 16;

int partsOf(qint64 count, qint64 each)
{
    return static_cast<int>((count + each - 1) / each);
}

Lines hexLines(qint64 offset, const QByteArray& bytes)
{
    Lines lines;
    for (qsizetype at = 0; at < bytes.size(); at += kBytesPerLine) {
        QByteArray row = bytes.mid(at, kBytesPerLine);
        const QByteArray digits = row.toHex(' ').leftJustified(3 * kBytesPerLine + 1);
        std::ranges::replace_if(row, [](char c) { return c < ' ' || c > '~'; }, '.');
        lines.push_back({QString::number(offset + at, 16).rightJustified(8, '0'),
                         QString::fromLatin1(digits + row),
                         {{digits.size(), row.size(), Mark::String}}});
    }
    return lines;
}

} // namespace

TextPreview::TextPreview(Link& link, LineView* lines)
    : PagedView(link, lines, "part")
    , m_lines(lines)
{
}

void TextPreview::display(const Subject& subject)
{
    m_wantedLine = -1;
    PagedView::display(subject);
}

void TextPreview::goTo(const Finding& finding)
{
    m_wantedLine = std::min(finding.line, subject().outline.lineCount - 1);
    turnTo(static_cast<int>(m_wantedLine / kLinesPerPart));
}

int TextPreview::pageCount() const
{
    return partsOf(subject().outline.lineCount, kLinesPerPart);
}

PageRequest TextPreview::requestFor(const Subject& subject, int part)
{
    const qint64 first = part * kLinesPerPart;
    return {first, std::min(kLinesPerPart, subject.outline.lineCount - first)};
}

void TextPreview::load(int page)
{

    const PageRequest wanted = requestFor(subject(), page);
    m_lines->display({});
    fetch(
        [file = subject().file, wanted](Client& client) -> Result<Lines> {
            Lines lines = TRY(file.lines(client, wanted));
            if (std::ssize(lines) != wanted.count)
                return fail(ErrorCode::CellFailed,
                            Tr::tr("The file has fewer lines than its check counted."));
            return lines;
        },
        [this, first = wanted.first](const Lines& lines) {
            using enum LineView::Look;
            const Inspection& outline = subject().outline;
            m_lines->display(lines, isShownAsForm(outline.mediaType) ? Fields
                                    : outline.isSource               ? Source
                                                                     : Prose);
            if (const qint64 line = std::exchange(m_wantedLine, -1); line >= first)
                m_lines->pointAt(line - first);
        });
}

HexPreview::HexPreview(Link& link, LineView* lines)
    : PagedView(link, lines, "block")
    , m_lines(lines)
{
    lines->setLineWrapMode(QPlainTextEdit::NoWrap);
}

int HexPreview::pageCount() const
{
    return partsOf(subject().size, kBytesPerPart);
}

void HexPreview::load(int page)
{
    const PageRequest wanted{page * kBytesPerPart, kBytesPerPart};
    m_lines->display({});

    fetch([file = subject().file, wanted](Client& client) { return file.bytes(client, wanted); },
          [this, wanted](const QByteArray& bytes) {
              m_lines->display(hexLines(wanted.first, bytes), LineView::Look::Source);
          });
}

} // namespace countersign::ui
