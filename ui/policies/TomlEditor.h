#pragma once

#include "policy/Problem.h"

#include <QPlainTextEdit>
#include <QSyntaxHighlighter>

#include <vector>

namespace countersign::ui {

/// A policy's text, in colour, with each error underlined and its words beside it.
class TomlEditor : public QPlainTextEdit {
public:
    TomlEditor();

    /// As it would be saved. `toPlainText` would turn a no-break space into an ordinary one.
    QString text() const;
    /// Changes only the part that differs, as one step that can be undone.
    void replaceText(const QString& wanted);
    void showProblems(const std::vector<Problem>& problems);
    /// Marks a line, from 1, and brings it into view.
    void pointAt(qint64 line);

protected:
    void paintEvent(QPaintEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    void mark();

    QSyntaxHighlighter* m_colours;
    std::vector<Problem> m_problems;
    qint64 m_pointedAt = 0;
};

} // namespace countersign::ui
