#pragma once

#include "widgets/Paragraph.h"

#include <QWidget>

class QPushButton;

namespace countersign::ui {

/// A tinted strip with a message and, if wanted, one button. It is hidden while it has nothing to say.
class Banner : public QWidget {
    Q_OBJECT

public:
    explicit Banner(const QString& buttonText = {}, const QKeySequence& shortcut = {});
    void display(const QString& text, Tone tone);
    /// For lines that each have their own symbol already.
    void displayLines(const QString& lines, Tone tone);
    QString text() const { return m_text->toPlainText(); }

signals:
    void clicked();

protected:
    QPushButton* button() const { return m_button; }
    /// Changes the words without announcing them, as a countdown must.
    void reword(const QString& text) { m_text->display(marked(m_tone, text)); }

    void paintEvent(QPaintEvent* event) override;

private:
    Paragraph* m_text = new Paragraph;
    QPushButton* m_button = nullptr;
    Tone m_tone = Tone::Plain;
};

} // namespace countersign::ui
