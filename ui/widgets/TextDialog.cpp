#include "widgets/TextDialog.h"

#include "widgets/WorkDialog.h"

namespace countersign::ui {

TextDialog::TextDialog(QWidget* parent, const QString& title, const QString& confirmText,
                       const QString& explanation, const QString& text, int maxChars)
    : QDialog(parent)
    , m_text(named(new QLineEdit(text), "text", title))
    , m_confirm(named(new QPushButton(confirmText), "confirm", confirmText))
{
    setWindowTitle(title);
    setAttribute(Qt::WA_DeleteOnClose);
    m_text->setMaxLength(maxChars);
    m_text->selectAll();
    m_problem->setObjectName("problem");
    m_confirm->setDefault(true);
    QVBoxLayout* layout
        = layOutDialog(this, {new Paragraph(explanation, Tone::Muted), m_text, m_problem}, m_confirm);
    resize(minimumWidth(), layout->totalHeightForWidth(minimumWidth()));
}

void TextDialog::ask(const std::function<Result<>(const QString&)>& take)
{
    connect(m_confirm, &QPushButton::clicked, this, [this, take] {
        const Result<> taken = take(m_text->text().trimmed());
        taken ? accept() : m_problem->display(taken.error().message, Tone::Bad);
        resize(width(), heightForWidth(width()));
    });
    open();
}

} // namespace countersign::ui
