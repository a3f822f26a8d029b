#include "widgets/TextView.h"

#include "base/Text.h"
#include "base/Tr.h"
#include "widgets/Paragraph.h"

#include <QFontDatabase>
#include <QFrame>

namespace countersign::ui {
namespace {

// Laying out more than this would stall the window.
constexpr qsizetype kMaxShownChars = 60'000;
constexpr qsizetype kMaxShownLines = 2000;

} // namespace

TextView::TextView(const QString& objectName, const QString& spokenName)
{
    named(this, objectName, spokenName);
    setReadOnly(true);
    setFrameShape(QFrame::NoFrame);
    setTabChangesFocus(true);
    document()->setDocumentMargin(dp(16));
    setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
}

void TextView::display(const QString& text, const QString& ifEmpty)
{
    setPlaceholderText(ifEmpty);
    viewport()->update(); // Qt does not repaint when one placeholder replaces another.
    if (std::exchange(m_text, text) == text)
        return;
    const QString head = text.left(kMaxShownChars).section('\n', 0, kMaxShownLines - 1);
    const QString cut = Tr::tr(
        "\n\n[Cut short here. \"countersign show --rows\" and \"countersign task show\" print in full.]");
    setPlainText(visibleLines(head) + (head.size() < text.size() ? cut : QString()));
}

void TextView::displayWhole(const QString& text, const QString& ifEmpty)
{
    display({}, ifEmpty);
    m_text = text;
    setPlainText(visibleLines(text));
}

} // namespace countersign::ui
