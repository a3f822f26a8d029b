#pragma once

#include <QPlainTextEdit>

namespace countersign::ui {

/// Untrusted text of some length, such as a script or what it printed. A cut is always marked.
class TextView : public QPlainTextEdit {
public:
    TextView(const QString& objectName, const QString& spokenName);
    void display(const QString& text, const QString& ifEmpty);

    /// For a text of known bounds that is signed for, and so must not be cut.
    void displayWhole(const QString& text, const QString& ifEmpty);

private:
    QString m_text;
};

} // namespace countersign::ui
