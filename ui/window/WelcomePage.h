#pragma once

#include "client/Client.h"
#include "connection/BackgroundJobs.h"
#include "widgets/Banner.h"

class QFormLayout;
class QHBoxLayout;
class QProgressBar;
class QPushButton;

namespace countersign::ui {

/// A form in the middle of the window that ends with somebody's key in hand.
class WelcomePage : public QWidget {
    Q_OBJECT

signals:
    void identified(const countersign::Identity& identity);
    /// The button from `offerInstead` was pressed.
    void declined();

protected:
    using Work = std::function<Result<Identity>(const std::stop_token&)>;

    WelcomePage(const QString& title, const QString& introduction, const QString& confirmText);
    /// What confirming the form does, or what the person must mend first.
    virtual Result<Work> work() const = 0;
    QFormLayout* form() const { return m_form; }
    void confirm();
    void forgetProblem();
    void offerInstead(const QString& text);
    bool focusNextPrevChild(bool forwards) override;

private:
    void setBusy(bool busy);

    QWidget* m_fields = new QWidget;
    QFormLayout* m_form;
    Banner* m_problem;
    QProgressBar* m_progress;
    QPushButton* m_confirm;
    QHBoxLayout* m_buttons;
    BackgroundJobs m_jobs;
};

} // namespace countersign::ui
