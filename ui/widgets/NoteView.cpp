#include "widgets/NoteView.h"

#include "base/Text.h"
#include "theme/Wording.h"
#include "widgets/Paragraph.h"

#include <QApplication>
#include <QFontDatabase>
#include <QFrame>
#include <QTextBlockFormat>
#include <QTextCharFormat>
#include <QTextCursor>
#include <QTextOption>

namespace countersign::ui {

Note headingNote(const QString& text)
{
    return {text, Tone::Plain, Note::Style::Heading};
}

Note markedNote(Tone tone, const QString& text)
{
    return {marked(tone, text), tone};
}

void writeNotes(QTextDocument& document, const Notes& notes, const Colours& scheme)
{
    using enum Note::Style;
    document.clear();
    QTextCursor cursor(&document);
    cursor.beginEditBlock();
    for (const Note& note : notes) {
        const bool isHeading = note.style == Title || note.style == Heading;
        QTextBlockFormat block;
        block.setLayoutDirection(QApplication::layoutDirection());
        block.setTopMargin(isHeading ? 14 : note.style == Code ? 0 : 4);
        QTextCharFormat letters;
        letters.setForeground(colourOf(note.tone, scheme));
        letters.setFontWeight(isHeading ? QFont::DemiBold : QFont::Normal);
        if (note.style == Title)
            letters.setFontPointSize(1.3 * document.defaultFont().pointSizeF());
        if (note.style == Code)
            letters.setFontFamilies(QFontDatabase::systemFont(QFontDatabase::FixedFont).families());
        &note == &notes.front() ? cursor.setBlockFormat(block) : cursor.insertBlock(block);
        cursor.insertText(inReadingOrder(visibleLines(note.text)).replace('\n', QChar::LineSeparator),
                          letters);
    }
    cursor.endEditBlock();
}

NoteView::NoteView(const QString& objectName, const QString& spokenName)
{
    named(this, objectName, spokenName);
    setReadOnly(true);
    setUndoRedoEnabled(false);
    setFrameShape(QFrame::NoFrame);
    setTabChangesFocus(true);
    setWordWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    document()->setDocumentMargin(dp(20));
}

void NoteView::display(const Notes& notes)
{
    if (std::exchange(m_notes, notes) == notes)
        return;
    writeNotes(*document(), m_notes, colours());
    moveCursor(QTextCursor::Start);
}

void NoteView::changeEvent(QEvent* event)
{
    QTextEdit::changeEvent(event);
    if (event->type() == QEvent::PaletteChange)
        display(std::exchange(m_notes, {}));
}

} // namespace countersign::ui
