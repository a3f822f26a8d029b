#pragma once

#include "theme/Theme.h"

#include <QLabel>

namespace countersign::ui {

/// One line of plain text, which may be untrusted. It is cut short if it must be, and its tooltip then has
/// the whole.
class Label : public QLabel {
public:
    explicit Label(const QString& text = {}, TextStyle style = TextStyle::Body, Tone tone = Tone::Plain);

    void display(const QString& text, std::optional<Tone> tone = {});
    QSize minimumSizeHint() const override;

protected:
    Tone tone() const { return m_tone; }
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    TextStyle m_style;
    Tone m_tone;
};

/// A state in a word or two, with its tone's symbol. With no text it is not seen.
class Chip : public Label {
public:
    explicit Chip(const QString& text = {}, Tone tone = Tone::Muted);

    QSize sizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;
};

/// The name of a group of things, as "Waiting on you".
Label* sectionLabel(const QString& text);

} // namespace countersign::ui
