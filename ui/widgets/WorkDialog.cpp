#include "widgets/WorkDialog.h"

#include "base/Tr.h"
#include "connection/TouchListener.h"
#include "theme/ButtonLook.h"
#include "theme/Painting.h"
#include "widgets/Card.h"
#include "widgets/Label.h"
#include "widgets/Layouts.h"
#include "widgets/Screen.h"

#include <QFormLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QPainter>
#include <QPlainTextEdit>
#include <QProgressBar>
#include <QPushButton>

#include <ranges>

namespace countersign::ui {

constexpr int kLeastDialogWidth = 560;

WorkDialog::WorkDialog(Link& link, QWidget* parent, const QString& title, const QString& confirmText)
    : QDialog(parent)
    , m_link(link)
    , m_form(formIn(m_fields, 10))
    , m_progress(progressLine(Tr::tr("Working")))
    , m_confirm(named(new QPushButton(confirmText), "confirm", confirmText))
{
    setWindowTitle(title);
    setAttribute(Qt::WA_DeleteOnClose);
    m_problem->setObjectName("problem");
    m_touch->setObjectName("touch");
    m_progress->hide();

    m_confirm->setAutoDefault(false);
    connect(m_confirm, &QPushButton::clicked, this, &WorkDialog::confirm);
    layOutDialog(this, {m_fields, m_touch, m_problem, m_progress}, m_confirm);
}

void WorkDialog::markAsGrave()
{
    setLook(m_confirm, ButtonLook::Grave);
}

void WorkDialog::reject()
{
    if (m_progress->isVisible() && !canBeCalledOff() && m_problem->isHidden()) {
        m_problem->display(m_touch->isHidden() ? Tr::tr("This is signed and on its way, so closing will not "
                                                        "undo it. Cancel again to close anyway.")
                                               : Tr::tr("If you have touched the key, closing will not undo "
                                                        "that. Cancel again to close anyway."),
                           Tone::Warning);
        refit();
        return;
    }
    m_job.request_stop();
    if (const auto race = std::exchange(m_race, {});
        race && race->isRun.test_and_set() && race->answer && race->answer->undo)
        m_link.run(&m_link, race->answer->undo, [](const auto&) {});
    QDialog::reject();
}

void WorkDialog::addRow(const QString& label, QWidget* field)
{
    addLabelledRow(m_form, label, field);
}

void WorkDialog::addRow(QWidget* wide)
{
    m_form->addRow(wide);
}

void WorkDialog::addStatus(QWidget* status)
{
    static_cast<QBoxLayout*>(layout())->insertWidget(layout()->indexOf(m_touch), status);
}

void WorkDialog::setConfirmText(const QString& text)
{
    m_confirm->setText(text);
    m_confirm->setAccessibleName(text);
}

void WorkDialog::showProblem(const QString& problem)
{
    m_problem->display(problem, Tone::Bad);
    refit();
}

void WorkDialog::setVisible(bool isVisible)
{
    if (isVisible) // So that it opens at its size, and so in its place.
        fit();
    QDialog::setVisible(isVisible);
}

void WorkDialog::refit()
{
    QMetaObject::invokeMethod(this, &WorkDialog::fit, Qt::QueuedConnection);
}

void WorkDialog::fit()
{
    // Left to Qt, word of a part's new size climbs one layout with each turn of the event loop.
    ensurePolished();
    const QList<QWidget*> parts = findChildren<QWidget*>();
    for (const QWidget* part : parts | std::views::reverse) {
        if (part->layout())
            part->layout()->activate();
    }
    setMinimumWidth(std::max(dp(kLeastDialogWidth), minimumSizeHint().width()));
    setMinimumHeight(leastHeight());
    resize(minimumSize());
}

int WorkDialog::leastHeight() const
{
    return hasHeightForWidth() ? heightForWidth(minimumWidth()) : minimumSizeHint().height();
}

bool WorkDialog::event(QEvent* event)
{
    const bool isHandled = QDialog::event(event);
    // A part can grow without asking for a refit.
    if (event->type() == QEvent::LayoutRequest && isVisible() && leastHeight() > minimumHeight())
        setMinimumHeight(leastHeight());
    return isHandled;
}

void WorkDialog::keyPressEvent(QKeyEvent* event)
{
    if (event->key() != Qt::Key_Return && event->key() != Qt::Key_Enter)
        QDialog::keyPressEvent(event);
}

void WorkDialog::showEvent(QShowEvent* event)
{
    QDialog::showEvent(event);
    if (!m_fields->isAncestorOf(focusWidget())) { // The first field, or with none, Cancel.
        m_confirm->setFocus();
        focusNextChild();
    }
    // What was wrong may be what is now being mended.
    for (const QLineEdit* field : findChildren<QLineEdit*>())
        connect(field, &QLineEdit::textChanged, this, &WorkDialog::forgetProblem, Qt::UniqueConnection);
    for (const QPlainTextEdit* field : findChildren<QPlainTextEdit*>())
        connect(field, &QPlainTextEdit::textChanged, this, &WorkDialog::forgetProblem, Qt::UniqueConnection);
    refit();
}

void WorkDialog::forgetProblem()
{
    if (!m_problem->isHidden())
        showProblem({});
}

/// Not every desktop gives a dialog a frame.
void WorkDialog::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    paintBox(&painter, rect(), 0, {}, blend(colours().line, colours().outline, 0.4F));
}

void WorkDialog::confirm()
{
    const auto request = work();
    showProblem(request ? QString() : request.error().message);
    if (!request)
        return;
    setBusy(true);
    m_race = std::make_shared<Race>();
    const auto prompt = [self = QPointer(this)] {
        if (self)
            self->askForTouch();
    };
    const auto run = [request = *request, race = m_race, link = &m_link, prompt](Client& client) {
        const TouchListener listener([&] { QMetaObject::invokeMethod(link, prompt, Qt::QueuedConnection); });
        race->answer = request(client);
        if (race->isRun.test_and_set() && race->answer && race->answer->undo) {
            client.stopWith({});
            std::ignore = race->answer->undo(client);
        }
        return race->answer;
    };
    m_job = m_link.run(this, run, [this](const Result<Done>& answer) {
        m_race.reset();
        setBusy(false);
        if (!answer) {
            showProblem(answer.error().message);
            return;
        }
        emit succeeded(answer->sentence);
        accept();
        if (answer->then)
            answer->then();
    });
}

void WorkDialog::askForTouch()
{
    m_touch->display(m_touch->isHidden() ? Tr::tr("Touch your security key.")
                                         : Tr::tr("Touch your security key once more."),
                     Tone::Warning);
    refit();
}

void WorkDialog::setBusy(bool busy)
{
    m_touch->display({}, Tone::Plain);
    m_fields->setEnabled(!busy);
    m_confirm->setEnabled(!busy);
    for (QPushButton* button : m_fields->findChildren<QPushButton*>() + QList{m_confirm})
        button->setAccessibleDescription(busy ? Tr::tr("The request is under way.") : QString());
    if (!busy && m_fields->focusWidget())
        m_fields->focusWidget()->setFocus();
    m_progress->setVisible(busy);
}

void addLabelledRow(QFormLayout* form, const QString& label, QWidget* field)
{
    if (!label.isEmpty())
        field->setAccessibleName(label);
    QLabel* name = plainLabel(label);
    name->setForegroundRole(QPalette::PlaceholderText);
    form->addRow(name, field);
}

QVBoxLayout* layOutDialog(QDialog* dialog, const QList<QWidget*>& parts, QPushButton* confirm)
{
    dialog->setMinimumWidth(dp(kLeastDialogWidth));
    auto* cancel = named(new QPushButton(Tr::tr("Cancel")), "cancel", Tr::tr("Cancel"));
    cancel->setAutoDefault(false);
    QObject::connect(cancel, &QPushButton::clicked, dialog, &QDialog::reject);
    auto* buttons = new QHBoxLayout;
    buttons->addStretch(1);
    buttons->addWidget(cancel);
    buttons->addWidget(styled(confirm, ButtonLook::Filled));

    auto* layout = new QVBoxLayout(dialog);
    layout->setContentsMargins(dp(24), dp(20), dp(24), dp(20));
    layout->setSpacing(dp(14));
    auto* title = named(new Label(dialog->windowTitle(), TextStyle::Title), "dialogTitle", {});
    QObject::connect(dialog, &QWidget::windowTitleChanged, title,
                     [title](const QString& text) { title->display(text); });
    layout->addWidget(title);
    for (QWidget* part : parts)
        layout->addWidget(part);
    layout->addStretch(1);
    layout->addLayout(buttons);
    return layout;
}

} // namespace countersign::ui
