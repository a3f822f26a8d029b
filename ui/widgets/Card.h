#pragma once

#include "widgets/Label.h"

#include <QAbstractButton>

class QProgressBar;
class QVBoxLayout;

namespace countersign::ui {

/// An outlined box, whose parts go one under another in `body`.
class Card : public QWidget {
public:
    /// `aside` goes at the other end of the title's line.
    explicit Card(const QString& title = {}, QWidget* aside = nullptr);

    QVBoxLayout* body() const { return m_body; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QVBoxLayout* m_body;
};

/// A figure, with a line under it that says what it is. It leads to what it counts.
class StatCard : public QAbstractButton {
public:
    explicit StatCard(const QString& objectName);

    void display(const QString& figure, const QString& caption, Tone tone = Tone::Plain);
    QSize sizeHint() const override;
    QSize minimumSizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QString m_figure;
    QString m_caption;
    Tone m_tone = Tone::Plain;
};

/// A row of a card: a line above, a title with a dim line under it, and perhaps a button or a chip at its
/// end.
QWidget* cardRow(const QString& title, const QString& detail, QWidget* end = nullptr);

/// A line of one pixel, across or down.
QWidget* divider(Qt::Orientation orientation = Qt::Horizontal);
/// A thin line that goes to and fro until it is given a maximum.
QProgressBar* progressLine(const QString& spokenName);
/// Gives a widget the sidebar's background.
QWidget* tinted(QWidget* widget);

} // namespace countersign::ui
