#pragma once

#include "widgets/WorkDialog.h"

namespace countersign::ui {

/// A WorkDialog that its opener fills in, for a form too small to be a class.
class RequestDialog : public WorkDialog {
public:
    using WorkDialog::addRow;
    using WorkDialog::form;
    using WorkDialog::refit;
    using WorkDialog::Work;

    RequestDialog(Link& link, QWidget* parent, const QString& title, const QString& confirmText,
                  const QString& explanation);

    /// Opens it. `describe` reads the fields when it is confirmed.
    void ask(std::function<Result<Work>()> describe);

private:
    Result<Work> work() const override { return m_describe(); }

    std::function<Result<Work>()> m_describe;
};

} // namespace countersign::ui
