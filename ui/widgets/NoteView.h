#pragma once

#include "theme/Theme.h"

#include <QTextDocument>
#include <QTextEdit>

#include <vector>

namespace countersign::ui {

/// One paragraph of a NoteView.
struct Note {
    enum class Style : std::uint8_t { Body, Title, Heading, Code };

    QString text;
    Tone tone = Tone::Plain;
    Style style = Style::Body;

    bool operator==(const Note&) const = default;
};

using Notes = std::vector<Note>;

Note headingNote(const QString& text);
/// With its tone's symbol.
Note markedNote(Tone tone, const QString& text);

/// The text is only ever inserted as plain text.
void writeNotes(QTextDocument& document, const Notes& notes, const Colours& scheme);

/// A page of headings and paragraphs, which may quote untrusted text.
class NoteView : public QTextEdit {
public:
    NoteView(const QString& objectName, const QString& spokenName);

    void display(const Notes& notes);

protected:
    void changeEvent(QEvent* event) override;

private:
    Notes m_notes;
};

} // namespace countersign::ui
