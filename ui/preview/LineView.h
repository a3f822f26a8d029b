#pragma once

#include "findings/PreviewContent.h"

#include <QPlainTextEdit>

namespace countersign::ui {

/// Lines from the inspector, with their labels in a margin. Formats are applied to plain text: none of it is
/// ever taken for markup.
class LineView : public QPlainTextEdit {
    Q_OBJECT

public:
    enum class Look : std::uint8_t {
        Prose,
        Source,
        Fields, ///< Each label names what follows it. It is never cut short, and has a rule above.
    };

    LineView(const QString& objectName, const QString& spokenName);

    void display(const Lines& lines, Look look = Look::Prose);
    /// Brings a line into view, and marks it.
    void pointAt(qsizetype line);

protected:
    void resizeEvent(QResizeEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void changeEvent(QEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void fill();
    void paintMargin();
    /// With the top of each line that is in view.
    void forEachShownLine(const std::function<void(const Line&, int top)>& visit) const;
    void paintRules(QPainter& painter) const;

    QWidget* m_margin;
    Lines m_lines;
    Look m_look = Look::Prose;
};

} // namespace countersign::ui
