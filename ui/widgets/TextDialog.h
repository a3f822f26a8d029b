#pragma once

#include "base/Result.h"
#include "widgets/Banner.h"

#include <QDialog>
#include <QLineEdit>
#include <QPushButton>

#include <functional>

namespace countersign::ui {

/// Asks for a line of text that goes no further than this console. It signs nothing, so Enter confirms it.
class TextDialog : public QDialog {
public:
    TextDialog(QWidget* parent, const QString& title, const QString& confirmText, const QString& explanation,
               const QString& text = {}, int maxChars = 64);

    /// Opens it. It stays open, and says why, for as long as `take` refuses.
    void ask(const std::function<Result<>(const QString& text)>& take);

private:
    QLineEdit* m_text;
    Banner* m_problem = new Banner;
    QPushButton* m_confirm;
};

} // namespace countersign::ui
