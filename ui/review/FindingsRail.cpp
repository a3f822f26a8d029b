#include "review/FindingsRail.h"

#include "base/Text.h"
#include "base/Tr.h"
#include "base/Units.h"
#include "policy/FindingException.h"
#include "review/PassedChecks.h"
#include "theme/ButtonLook.h"
#include "theme/Painting.h"
#include "theme/Wording.h"
#include "widgets/Card.h"
#include "widgets/CommandAction.h"
#include "widgets/Facts.h"
#include "widgets/Label.h"
#include "widgets/Layouts.h"
#include "widgets/Paragraph.h"
#include "wording/PlainWords.h"

#include <QEvent>
#include <QHBoxLayout>
#include <QPainter>
#include <QProgressBar>
#include <QPushButton>
#include <QRegularExpression>
#include <QScrollArea>

namespace countersign::ui {
namespace {

constexpr qsizetype kShownPerCode = 3;
constexpr int kWidestLink = 230;

class FindingCard : public Card {
public:
    explicit FindingCard(qint64 number = 0)
        : m_number(number)
    {
        padded(this, {12, 10, 12, 10});
        body()->setSpacing(dp(6));
    }

    bool pointAt(qint64 number)
    {
        m_isCurrent = number == m_number;
        setObjectName(m_isCurrent ? "currentFinding" : "");
        update();
        return m_isCurrent;
    }

protected:
    void paintEvent(QPaintEvent* event) override
    {
        Card::paintEvent(event);
        if (QPainter painter(this); m_isCurrent)
            paintFocusRing(&painter, rect(), kCardRadius);
    }

private:
    qint64 m_number;
    bool m_isCurrent = false;
};

QPushButton* railButton(const QString& text, const QString& name, const QString& spoken, ButtonLook look)
{
    auto* button = styled(named(new QPushButton, name, spoken), look);
    button->setText(
        button->fontMetrics().elidedText(text, Qt::ElideMiddle, dp(kWidestLink)).replace('&', "&&"));
    button->setToolTip(plainToolTip(spoken));
    return button;
}

/// As the grid names it, which counts a text table's rows under its header and has no letters.
QString shortPlaceOf(const Finding& finding, const ArtifactView& file)
{
    static const QRegularExpression folders(R"re(\A(?:member|sheet) "(?:[^"]*(?:/| › ))?([^"]*)")re");
    const std::vector<Table> tables = orEmpty(file.tables);
    if (finding.member >= 0 || finding.row < 0 || orEmpty(file.savedAs).isEmpty() || tables.empty()
        || tables.front().isText)
        return visible(finding.where).replace(folders, "\\1");
    const QString row = Tr::tr("row %L1").arg(finding.row + 1);
    const QString column = visible(tables.front().columns.value(finding.column));
    return column.isEmpty() ? row : Tr::tr("%1, “%2”").arg(row, column);
}

} // namespace

FindingsRail::FindingsRail(const Link& link, QWidget* comments)
    : m_link(link)
    , m_comments(comments)
    , m_cards(named(columnOf({}), "checks", Tr::tr("Findings")))
    , m_area(static_cast<QScrollArea*>(scrollingColumn({m_comments, m_cards})))
{
    padded(m_area->widget(), {14, 14, 14, 14});
    auto* line = new QHBoxLayout(this);
    line->setContentsMargins({});
    line->setSpacing(0);
    line->addWidget(divider(Qt::Vertical));
    line->addWidget(m_area, 1);
    m_comments->installEventFilter(this);
}

bool FindingsRail::eventFilter(QObject* watched, QEvent* event)
{
    if (event->type() == QEvent::ShowToParent || event->type() == QEvent::HideToParent)
        setVisible(m_hasCards || !m_comments->isHidden());
    return QWidget::eventFilter(watched, event);
}

void FindingsRail::display(const Review& review)
{
    const ArtifactView& file = review.artifact;
    const bool isChecking = file.state == ArtifactState::Checking;
    const std::tuple identity{file.id, file.findings, file.state, review.copyRefusal.has_value()};
    if (std::exchange(m_shown, identity) != identity) {
        qDeleteAll(m_cards->findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
        isChecking ? addProgress() : addCards(review);
        m_hasCards = m_cards->layout()->count() > 0;
    }
    if (isChecking) {
        const Progress progress = orEmpty(file.progress);
        m_doing->display(visible(progress.describe()) + u'…', Tone::Muted);
        m_bar->setMaximum(progress.percent() < 0 ? 0 : 100);
        m_bar->setValue(progress.percent());
    }
    setVisible(m_hasCards || !m_comments->isHidden());
}

void FindingsRail::pointAt(qint64 number)
{
    for (QWidget* part : m_cards->findChildren<QWidget*>(Qt::FindDirectChildrenOnly)) {
        if (auto* card = dynamic_cast<FindingCard*>(part); card && card->pointAt(number))
            m_area->ensureWidgetVisible(card);
    }
}

void FindingsRail::addProgress()
{
    m_doing = named(new Paragraph, "doing", Tr::tr("What the checks are doing"));
    m_bar = progressLine(Tr::tr("Progress of the checks"));
    QPushButton* stop = railButton(Tr::tr("Stop checking"), "stopChecking",
                                   Tr::tr("Stop checking, and quarantine the file"), ButtonLook::Small);
    addShortcut(stop, stop->text(), Qt::CTRL | Qt::Key_Period, [stop] { stop->click(); });
    connect(stop, &QPushButton::clicked, this, &FindingsRail::stopWanted);
    auto* card = new FindingCard;
    card->body()->addWidget(columnOf({new Label(Tr::tr("This file is being checked"), TextStyle::Strong),
                                      m_doing, m_bar, rowOf({stop, nullptr})}));
    m_cards->layout()->addWidget(card);
}

void FindingsRail::addCards(const Review& review)
{
    const ArtifactView& file = review.artifact;
    QMap<QString, qsizetype> counts;
    qint64 others = 0;
    qint64 notes = 0;
    for (qint64 number = 1; number <= std::ssize(file.findings); ++number) {
        const Finding& finding = file.findings[number - 1];
        const bool isBlocking = finding.severity == Severity::Blocking;
        // The figures above the table say these.
        if (file.proof && !isBlocking && (finding.code == "proof.counts" || finding.code == "proof.unproven"))
            continue;
        if (finding.severity == Severity::Info)
            ++notes;
        else if (++counts[finding.code] <= (isBlocking || finding.code == "proof.field" ? kShownPerCode : 1))
            addCard(review, number);
        else
            ++others;
    }
    for (const ProvenField& field : orEmpty(file.provenFields)) {
        if (m_link.holds(Role::Admin) && !field.rivals.isEmpty() && field.fields.size() == 1)
            addPinOffer(field);
    }
    if (m_cards->layout()->count() == 0)
        return;
    if (others > 0)
        addLink(Tr::tr("%L1 more of these kinds ›").arg(others), "moreFindings",
                &FindingsRail::allFindingsWanted);
    if (const qsizetype passed = passedChecksOf(file).size(); passed > 0)
        addLink(marked(Tone::Good, Tr::tr("%1 passed ›").arg(counted(passed, "other check"))), "passedChecks",
                &FindingsRail::checksWanted);
    if (notes > 0)
        addLink(Tr::tr("%1 to read ›").arg(counted(notes, "note")), "notes",
                &FindingsRail::allFindingsWanted);
}

void FindingsRail::addCard(const Review& review, qint64 number)
{
    const ArtifactView& file = review.artifact;
    const Finding& finding = file.findings[number - 1];
    const QString name = plainFinding(finding.code);
    auto* card = new FindingCard(number);
    card->body()->addWidget(
        new Chip(QString::number(number) + " · " + name, toneOfSeverity(finding.severity)));
    auto* sentence = new Paragraph(visible(finding.sentence()));
    sentence->setProperty("isVerbatim", true);
    card->body()->addWidget(sentence);

    const auto offer = [&](QPushButton* button, void (FindingsRail::*wanted)(qint64)) {
        connect(button, &QPushButton::clicked, this, [=, this] { emit(this->*wanted)(number); });
        return button;
    };
    const QString where = visible(finding.where);
    if (finding.hasPlace()) {
        QPushButton* jump = railButton(Tr::tr("Go to %1").arg(shortPlaceOf(finding, file)), "goToRow",
                                       Tr::tr("Go to %1 · %2").arg(where, name), ButtonLook::Link);
        jump->setProperty("isVerbatim", true);
        card->body()->addWidget(offer(jump, &FindingsRail::findingChosen), 0, Qt::AlignLeft);
    } else if (finding.where != kWholeFile) {
        card->body()->addWidget(new Paragraph(capitalised(where), Tone::Muted));
    }

    QList<QWidget*> remedies;
    if (!review.copyRefusal && canRemove(finding, file.mediaType))
        remedies << offer(railButton(Tr::tr("Remove it"), "removeFinding",
                                     Tr::tr("Make a copy without finding %1").arg(number), ButtonLook::Small),
                          &FindingsRail::removalWanted);
    if (finding.severity == Severity::Blocking && m_link.holds(Role::Security)
        && FindingException::covering(finding, file.inspection()))
        remedies << offer(railButton(Tr::tr("Propose an exception…"), "proposeException",
                                     Tr::tr("Propose an exception for finding %1").arg(number),
                                     ButtonLook::Small),
                          &FindingsRail::exceptionWanted);
    if (!remedies.isEmpty())
        card->body()->addWidget(rowOf(remedies << nullptr, 6));
    m_cards->layout()->addWidget(card);
}

void FindingsRail::addPinOffer(const ProvenField& field)
{
    const QString words = Tr::tr("Pin “%1” in the policy…").arg(visible(field.fields.front()));
    QPushButton* pin = railButton(words, "pinField", words, ButtonLook::Small);
    pin->setProperty("isVerbatim", true);
    connect(pin, &QPushButton::clicked, this, [this, field] { emit pinWanted(field); });
    m_cards->layout()->addWidget(rowOf({pin, nullptr}));
}

void FindingsRail::addLink(const QString& text, const QString& name, void (FindingsRail::*wanted)())
{
    QPushButton* link = railButton(text, name, text, ButtonLook::Link);
    connect(link, &QPushButton::clicked, this, wanted);
    m_cards->layout()->addWidget(rowOf({link, nullptr}));
}

} // namespace countersign::ui
