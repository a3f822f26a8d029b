#include "preview/LineView.h"

#include "base/Text.h"
#include "widgets/Paragraph.h"

#include <QApplication>
#include <QFontDatabase>
#include <QPainter>
#include <QScrollBar>
#include <QTextBlock>

namespace countersign::ui {
namespace {

constexpr int kMarginPadding = 8;
constexpr int kWidestMargin = 130;
constexpr int kWidestFieldName = 440; // The inspector gives a longer name a line of its own.

constexpr int kFieldGap = 14;
constexpr int kBeginsField = 1; // A block's user state.

/// Leaves room between fields. A plain text's layout knows nothing of a block's own margins.
class FieldLayout : public QPlainTextDocumentLayout {
public:
    using QPlainTextDocumentLayout::QPlainTextDocumentLayout;

    QRectF blockBoundingRect(const QTextBlock& block) const override
    {
        const int gap = block.next().userState() == kBeginsField ? dp(kFieldGap) : 0;
        return QPlainTextDocumentLayout::blockBoundingRect(block).adjusted(0, 0, 0, gap);
    }
};

QTextCharFormat formatOf(Mark mark, const QPalette& palette)
{
    QTextCharFormat format;
    if (isUnseen(mark) || mark == Mark::Inserted)
        format.setBackground(washOf(isUnseen(mark) ? Tone::Bad : Tone::Warning));
    else if (mark == Mark::Keyword)
        format.setForeground(palette.base().color().lightness() < 128 ? QColor(0x8A, 0xB4, 0xF8)
                                                                      : QColor(0x17, 0x4E, 0xA6));
    else
        format.setForeground(colourOf(mark == Mark::String   ? Tone::Good
                                      : mark == Mark::Number ? Tone::Warning
                                                             : Tone::Muted));
    return format;
}

} // namespace

LineView::LineView(const QString& objectName, const QString& spokenName)
    : m_margin(new QWidget(this))
{
    named(this, objectName, spokenName);
    auto* text = new QTextDocument(this);
    text->setDocumentLayout(new FieldLayout(text));
    setDocument(text);
    setReadOnly(true);
    setUndoRedoEnabled(false);
    setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    setFrameShape(QFrame::NoFrame);
    setTabChangesFocus(true);
    setWordWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    document()->setDocumentMargin(dp(10));
    m_margin->installEventFilter(this);
    connect(this, &QPlainTextEdit::updateRequest, m_margin, qOverload<>(&QWidget::update));
}

void LineView::display(const Lines& lines, Look look)
{
    m_lines = lines;
    m_look = look;
    setFont(look == Look::Source ? QFontDatabase::systemFont(QFontDatabase::FixedFont)
                                 : QApplication::font());
    setTabStopDistance(4 * fontMetrics().horizontalAdvance('0'));
    int width = 0;
    for (const Line& line : lines)
        width = std::max(width, fontMetrics().horizontalAdvance(visible(line.label)));
    const int widest = look == Look::Fields ? dp(kWidestFieldName) : kWidestMargin;
    width = width == 0 ? 0 : std::min(width, widest) + 2 * kMarginPadding;
    setViewportMargins(width, 0, 0, 0);
    m_margin->resize(width, height());
    fill();
}

void LineView::fill()
{
    clear();
    setExtraSelections({});
    QTextCursor cursor(document());
    cursor.beginEditBlock();
    for (const Line& line : m_lines) {
        if (&line != &m_lines.front())
            cursor.insertBlock({}, {});
        if (m_look == Look::Fields && !line.label.isEmpty())
            cursor.block().setUserState(kBeginsField);
        qsizetype copied = 0;
        const auto write = [&](qsizetype end, const QTextCharFormat& format) {
            // Tabs indent. Anything else that cannot be seen, a line break too, is spelled out.
            cursor.insertText(
                visible(QStringView(line.text).sliced(copied, end - copied)).replace(u'⇥', '\t'), format);
            copied = end;
        };
        for (const Span& span : line.spans) {
            write(span.start, {});
            const QTextCharFormat format = formatOf(span.mark, palette());
            QTextCharFormat bracket = format;
            bracket.setForeground(colourOf(isUnseen(span.mark) ? Tone::Bad : Tone::Warning));
            cursor.insertText(openingOf(span.mark), bracket);
            write(span.end(), format);
            cursor.insertText(openingOf(span.mark).isEmpty() ? "" : "⟧", bracket);
        }
        write(line.text.size(), {});
    }
    cursor.endEditBlock();
    moveCursor(QTextCursor::Start);
}

void LineView::pointAt(qsizetype line)
{
    QTextEdit::ExtraSelection current{QTextCursor(document()->findBlockByNumber(static_cast<int>(line)))};
    if (line < 0 || line >= blockCount())
        return;
    setTextCursor(current.cursor);
    centerCursor();
    current.format.setBackground(washOf(Tone::Plain));
    current.format.setProperty(QTextFormat::FullWidthSelection, true);
    setExtraSelections({current});
}

void LineView::resizeEvent(QResizeEvent* event)
{
    QPlainTextEdit::resizeEvent(event);
    m_margin->resize(m_margin->width(), height());
}

void LineView::paintEvent(QPaintEvent* event)
{
    QPlainTextEdit::paintEvent(event);
    QPainter painter(viewport());
    paintRules(painter);
}

void LineView::changeEvent(QEvent* event)
{
    QPlainTextEdit::changeEvent(event);
    if (event->type() != QEvent::PaletteChange)
        return;
    const int scrolled = verticalScrollBar()->value();
    const int pointedAt = extraSelections().isEmpty() ? -1 : extraSelections().front().cursor.blockNumber();
    fill();
    pointAt(pointedAt);
    verticalScrollBar()->setValue(scrolled);
}

bool LineView::eventFilter(QObject* watched, QEvent* event)
{
    if (watched == m_margin && event->type() == QEvent::Paint)
        paintMargin();
    return QPlainTextEdit::eventFilter(watched, event);
}

void LineView::forEachShownLine(const std::function<void(const Line&, int)>& visit) const
{
    for (QTextBlock block = firstVisibleBlock(); block.isValid() && block.blockNumber() < std::ssize(m_lines);
         block = block.next()) {
        const int top = qRound(blockBoundingGeometry(block).translated(contentOffset()).top());
        if (top > height())
            break;
        visit(m_lines[block.blockNumber()], top);
    }
}

void LineView::paintRules(QPainter& painter) const
{
    if (m_look != Look::Fields)
        return;
    forEachShownLine([&](const Line& line, int top) {
        if (!line.label.isEmpty() && &line != &m_lines.front())
            painter.fillRect(0, top - dp(kFieldGap) / 2, width(), 1, colours().line);
    });
}

void LineView::paintMargin()
{
    QPainter painter(m_margin);
    painter.fillRect(m_margin->rect(), palette().alternateBase());
    painter.setPen(colourOf(Tone::Muted));
    forEachShownLine([&](const Line& line, int top) {
        const QRect room(kMarginPadding, top, m_margin->width() - 2 * kMarginPadding, fontMetrics().height());
        painter.drawText(room, Qt::AlignRight,
                         fontMetrics().elidedText(visible(line.label), Qt::ElideMiddle, room.width() + 1));
    });
    paintRules(painter);
}

} // namespace countersign::ui
