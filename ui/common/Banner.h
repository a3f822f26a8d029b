#pragma once

#include "common/Paragraph.h"

class QPushButton;

namespace countersign::ui {

/// A tinted strip with a message and, if wanted, one button. It is hidden while it has nothing to say.
class Banner : public QWidget {
    Q_OBJECT

public:
    explicit Banner(const QString& buttonText = {});
    void display(const QString& text, Tone tone);
    QString text() const { return m_text->toPlainText(); }

signals:
    void clicked();

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Paragraph* m_text = new Paragraph;
    Tone m_tone = Tone::Plain;
};

} // namespace countersign::ui
