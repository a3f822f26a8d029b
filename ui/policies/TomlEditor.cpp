#include "policies/TomlEditor.h"

#include "base/Text.h"
#include "widgets/Paragraph.h"

#include <QApplication>
#include <QFontDatabase>
#include <QFrame>
#include <QPainter>
#include <QRegularExpression>
#include <QTextBlock>
#include <QTextCharFormat>
#include <QTextCursor>
#include <QTextFormat>
#include <QTextOption>

#include <algorithm>

namespace countersign::ui {

namespace {

class TomlColours : public QSyntaxHighlighter {
public:
    using QSyntaxHighlighter::QSyntaxHighlighter;

private:
    void highlightBlock(const QString& line) override
    {
        static const QRegularExpression token(
            R"re(("(?:[^"\\]|\\.)*+"|'[^']*')|(#.*)|(\A\s*\[+[\w. -]+\]+))re");
        for (const auto& match : token.globalMatch(line)) {
            QTextCharFormat format;
            if (match.hasCaptured(3))
                format.setFontWeight(QFont::Bold);
            else
                format.setForeground(colourOf(match.hasCaptured(1) ? Tone::Good : Tone::Muted));
            setFormat(static_cast<int>(match.capturedStart()), static_cast<int>(match.capturedLength()),
                      format);
        }
    }
};

} // namespace

TomlEditor::TomlEditor()
    : m_colours(new TomlColours(document()))
{
    named(this, "toml", Tr::tr("The policy's text"));
    setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    setFrameShape(QFrame::NoFrame);
    setTabChangesFocus(true);
    setWordWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    document()->setDocumentMargin(10);
}

QString TomlEditor::text() const
{
    return document()
        ->toRawText()
        .replace(QChar::ParagraphSeparator, '\n')
        .replace(QChar::LineSeparator, '\n');
}

void TomlEditor::replaceText(const QString& wanted)
{
    const QString old = text();
    const qsizetype same = std::ranges::mismatch(old, wanted).in1 - old.begin();
    const qsizetype start = same > 0 && old[same - 1].isHighSurrogate() ? same - 1 : same;
    qsizetype tail
        = std::mismatch(old.rbegin(), old.rend() - start, wanted.rbegin(), wanted.rend() - start).first
          - old.rbegin();
    tail -= tail > 0 && old[old.size() - tail].isLowSurrogate() ? 1 : 0;
    QTextCursor cursor(document());
    cursor.setPosition(static_cast<int>(start));
    cursor.setPosition(static_cast<int>(old.size() - tail), QTextCursor::KeepAnchor);
    if (old != wanted)
        cursor.insertText(wanted.mid(start, wanted.size() - tail - start));
}

void TomlEditor::showProblems(const std::vector<Problem>& problems)
{
    m_problems = problems;
    mark();
}

void TomlEditor::pointAt(qint64 line)
{
    m_pointedAt = line;
    if (const QTextBlock block = document()->findBlockByNumber(static_cast<int>(line) - 1); block.isValid()) {
        setTextCursor(QTextCursor(block));
        ensureCursorVisible();
    }
    mark();
}

void TomlEditor::mark()
{
    QList<QTextEdit::ExtraSelection> marks;
    const auto markLine = [&](qint64 line, Tone tone) {
        QTextEdit::ExtraSelection whole{
            QTextCursor(document()->findBlockByNumber(static_cast<int>(line) - 1))};
        if (line < 1 || line > blockCount())
            return;
        whole.format.setBackground(washOf(tone));
        whole.format.setProperty(QTextFormat::FullWidthSelection, true);
        marks.append(whole);
        whole.cursor.movePosition(QTextCursor::EndOfBlock, QTextCursor::KeepAnchor);
        whole.format.setUnderlineStyle(tone == Tone::Bad ? QTextCharFormat::WaveUnderline
                                                         : QTextCharFormat::NoUnderline);
        whole.format.setUnderlineColor(colourOf(tone));
        marks.append(whole);
    };
    if (!hasFocus())
        markLine(m_pointedAt, Tone::Plain);
    for (const Problem& problem : m_problems)
        markLine(problem.line, Tone::Bad);
    setExtraSelections(marks);
    viewport()->update();
}

void TomlEditor::paintEvent(QPaintEvent* event)
{
    QPlainTextEdit::paintEvent(event);
    QPainter painter(viewport());
    painter.setFont(QApplication::font());
    painter.setPen(colourOf(Tone::Bad));
    for (qint64 last = 0; const Problem& problem : m_problems) {
        QTextCursor end(document()->findBlockByNumber(static_cast<int>(problem.line) - 1));
        if (std::exchange(last, problem.line) == problem.line || problem.line > blockCount())
            continue;
        end.movePosition(QTextCursor::EndOfBlock);
        QRect room = cursorRect(end).translated(12, 0);
        room.setRight(viewport()->width() - 4);
        painter.drawText(room, Qt::AlignVCenter,
                         painter.fontMetrics().elidedText(marked(Tone::Bad, visible(problem.message)),
                                                          Qt::ElideRight, room.width()));
    }
}

void TomlEditor::changeEvent(QEvent* event)
{
    QPlainTextEdit::changeEvent(event);
    if (event->type() == QEvent::PaletteChange) {
        m_colours->rehighlight();
        mark();
    }
}

} // namespace countersign::ui
