#include "window/WelcomePage.h"

#include "base/Tr.h"
#include "theme/ButtonLook.h"
#include "widgets/Card.h"
#include "widgets/Label.h"
#include "widgets/Layouts.h"
#include "widgets/Screen.h"

#include <QBoxLayout>
#include <QFormLayout>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>

namespace countersign::ui {

WelcomePage::WelcomePage(const QString& title, const QString& introduction, const QString& confirmText)
    : m_form(formIn(m_fields, 10))
    , m_problem(named(new Banner, "problem", {}))
    , m_progress(progressLine(Tr::tr("Working")))
    , m_confirm(named(new QPushButton(confirmText), "confirm", confirmText))
    , m_buttons(new QHBoxLayout)
{
    m_progress->hide();
    m_confirm->setMinimumWidth(dp(96));
    m_buttons->addStretch();
    m_buttons->addWidget(styled(m_confirm, ButtonLook::Filled));

    QLabel* mark = plainLabel({});
    mark->setPixmap(QIcon(":/icons/countersign.png").pixmap(dp(32)));
    auto* card = new Card;
    card->setFixedWidth(dp(600));
    padded(card, {32, 28, 32, 28});
    card->body()->setSpacing(dp(16));
    for (QWidget* part : std::initializer_list<QWidget*>{
             rowOf({mark, named(new Label(title, TextStyle::Title), "title", {}), nullptr}, 12),
             new Paragraph(introduction, Tone::Muted), m_fields, m_problem, m_progress})
        card->body()->addWidget(part);
    card->body()->addLayout(m_buttons);

    auto* middle = new QHBoxLayout;
    middle->addWidget(card);
    auto* column = new QVBoxLayout(tinted(this));
    column->addStretch(2);
    column->addLayout(middle);
    column->addStretch(3);
    connect(m_confirm, &QPushButton::clicked, this, &WelcomePage::confirm);
}

void WelcomePage::offerInstead(const QString& text)
{
    auto* button = named(new QPushButton(text), "instead", text);
    m_buttons->insertWidget(0, styled(button, ButtonLook::Link));
    connect(button, &QPushButton::clicked, this, &WelcomePage::declined);
}

bool WelcomePage::focusNextPrevChild(bool forwards)
{
    return tabAlongLayouts(this, forwards);
}

void WelcomePage::forgetProblem()
{
    m_problem->display({}, Tone::Bad);
}

void WelcomePage::confirm()
{
    const auto request = work();
    m_problem->display(request ? QString() : request.error().message, Tone::Bad);
    if (!request)
        return;
    setBusy(true);
    m_jobs.run(this, *request, [this](const Result<Identity>& identity) {
        setBusy(false);
        if (identity)
            emit identified(*identity);
        else
            m_problem->display(identity.error().message, Tone::Bad);
    });
}

void WelcomePage::setBusy(bool busy)
{
    m_fields->setEnabled(!busy);
    m_confirm->setEnabled(!busy);
    if (!busy)
        setFocus();
    m_progress->setVisible(busy);
}

} // namespace countersign::ui
