#pragma once

#include "findings/PreviewContent.h"

#include <QPlainTextEdit>

namespace countersign::ui {

/// Lines from the inspector, with their labels in a margin. Formats are applied to plain text: none of it is
/// ever taken for markup.
class LineView : public QPlainTextEdit {
    Q_OBJECT

public:
    LineView(const QString& objectName, const QString& spokenName);

    void display(const Lines& lines, bool isSource);
    /// Brings a line into view, and marks it.
    void pointAt(qsizetype line);

protected:
    void resizeEvent(QResizeEvent* event) override;
    void changeEvent(QEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void fill();
    void paintMargin();

    QWidget* m_margin;
    Lines m_lines;
};

} // namespace countersign::ui
