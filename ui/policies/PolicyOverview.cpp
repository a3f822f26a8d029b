#include "policies/PolicyOverview.h"

#include "base/Text.h"
#include "policies/Questions.h"
#include "policy/Policy.h"
#include "policy/Warnings.h"
#include "policy/Worksheet.h"
#include "theme/ButtonLook.h"
#include "widgets/Card.h"
#include "widgets/Facts.h"

#include <QGridLayout>
#include <QPushButton>
#include <QStackedLayout>

namespace countersign::ui {

namespace {

QString linesOfCard(QStringList lines)
{
    constexpr qsizetype kMostLines = 12;
    if (const qsizetype others = lines.size() - kMostLines; others > 1)
        lines = lines.first(kMostLines) << Tr::tr("And %L1 more, in the TOML.").arg(others);
    for (QString& line : lines)
        line = visible(line);
    return lines.join('\n');
}

} // namespace

PolicyOverview::PolicyOverview()
    : m_pages(new QStackedLayout(this))
{
    setObjectName("worksheet");
    auto* cards = new QWidget;
    auto* grid = new QGridLayout(cards);
    grid->setContentsMargins(0, dp(4), 0, 0);
    grid->setSpacing(dp(8));
    for (int at = 0; const Question question : kQuestionOrder) {
        grid->addWidget(makeCard(question), at / 2, at % 2);
        grid->setColumnStretch(at++ % 2, 1);
    }
    m_pages->addWidget(m_state);
    m_pages->addWidget(scrollingColumn({cards}));
}

QWidget* PolicyOverview::makeCard(Question question)
{
    const Answer answer{new Paragraph, new Paragraph,
                        named(styled(new QPushButton(Tr::tr("Change")), ButtonLook::Link),
                              "change." + nameOf(question), Tr::tr("Change: %1").arg(titleOf(question)))};
    auto* card = new Card(titleOf(question), answer.change);
    card->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred); // So that both columns are as wide.
    card->body()->addWidget(answer.decisions);
    card->body()->addWidget(answer.risks);
    card->body()->addStretch(1);
    connect(answer.change, &QPushButton::clicked, this, [this, question] { emit changeWanted(question); });
    m_answers.insert(question, answer);
    return card;
}

void PolicyOverview::display(const QString& policyText, bool mayChange)
{
    const Result<Worksheet> sheet = Worksheet::of(policyText);
    m_state->display({}, policyText.isEmpty() ? Tr::tr("Loading…")
                         : sheet              ? QString()
                                              : sheet.error().message);
    m_state->offer({}, {});
    m_pages->setCurrentIndex(sheet ? 1 : 0);
    if (!sheet)
        return;
    const std::vector<PolicyWarning> warnings = warningsOf(Policy::parse(policyText).value_or(Policy()));
    for (const Worksheet::Answer& answer : sheet->answers) {
        QStringList risks;
        for (const PolicyWarning& warning : warnings) {
            if (questionOfKey(warning.key) == answer.question)
                risks << marked(Tone::Warning, warning.sentence);
        }
        for (const Gap& gap : answer.gaps)
            risks << marked(Tone::Warning, gap.message);
        const Answer shown = m_answers.value(answer.question);
        shown.decisions->display(linesOfCard(answer.decisions));
        shown.risks->display(linesOfCard(risks), Tone::Warning);
        shown.change->setVisible(mayChange);
    }
}

void PolicyOverview::showFailure(const QString& why, const std::function<void()>& tryAgain)
{
    m_state->display(Tr::tr("This could not be loaded"), why, Icon::Quarantine);
    m_state->offer(Tr::tr("Try again"), tryAgain);
    m_pages->setCurrentWidget(m_state);
}

} // namespace countersign::ui
