#pragma once

#include "connection/Link.h"
#include "widgets/Banner.h"
#include "widgets/Screen.h"

#include <QBoxLayout>
#include <QDialog>
#include <QKeyEvent>

#include <atomic>

class QFormLayout;
class QProgressBar;
class QPushButton;

namespace countersign::ui {

/// What follows from a dialog's request, once it has succeeded.
struct Done {
    QString sentence; ///< For the screen to show.
    std::function<void()> then; ///< On the window's thread.
    std::function<Result<>(Client&)> undo; ///< For work that was called off just too late.
};

template <class Answer>
Result<Done> doneIf(const Result<Answer>& answer, const QString& sentence = {})
{
    return answer ? Result<Done>(Done{sentence}) : Failure(answer.error());
}

/// A form that makes one request. It stays open, with what was typed, until that succeeds. Enter never
/// confirms it. If the request waits for a security key, it asks for the touch.
class WorkDialog : public QDialog {
    Q_OBJECT

public:
    WorkDialog(Link& link, QWidget* parent, const QString& title, const QString& confirmText);

    /// For a request that destroys or stops something.
    void markAsGrave();
    void reject() override;
    void setVisible(bool isVisible) override;

signals:
    void succeeded(const QString& sentence);

protected:
    using Work = std::function<Result<Done>(Client&)>;

    /// The request that the form describes, or what the person must mend first.
    virtual Result<Work> work() const = 0;
    /// Whether Cancel can still call the work off once it has begun. A signed decision may already have
    /// landed.
    virtual bool canBeCalledOff() const { return false; }

    void addRow(const QString& label, QWidget* field);
    void addRow(QWidget* wide);
    /// Under the form. Unlike that, it can be used while the request is under way.
    void addStatus(QWidget* status);
    QFormLayout* form() const { return m_form; }
    Link& link() const { return m_link; }
    void setConfirmText(const QString& text);
    void showProblem(const QString& problem);
    /// Grows to fit whatever it now holds.
    void refit();
    bool event(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void showEvent(QShowEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    bool focusNextPrevChild(bool forwards) override { return tabAlongLayouts(this, forwards); }

private:
    void confirm();
    void setBusy(bool busy);
    void askForTouch();
    void forgetProblem();
    void fit();
    int leastHeight() const;

    Link& m_link;
    QWidget* m_fields = new QWidget;
    QFormLayout* m_form;
    Banner* m_problem = new Banner;
    Banner* m_touch = new Banner;
    QProgressBar* m_progress;
    QPushButton* m_confirm;
    std::stop_source m_job;
    /// The work's answer, for whichever is the later of its ending and its being called off.
    struct Race {
        std::atomic_flag isRun;
        Result<Done> answer;
    };
    std::shared_ptr<Race> m_race;
};

/// Adds a row whose label is plain text, and names the field after it.
void addLabelledRow(QFormLayout* form, const QString& label, QWidget* field);

/// The title, spacing and buttons that every dialog has.
QVBoxLayout* layOutDialog(QDialog* dialog, const QList<QWidget*>& parts, QPushButton* confirm);

} // namespace countersign::ui
