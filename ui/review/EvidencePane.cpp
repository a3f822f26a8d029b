#include "review/EvidencePane.h"

#include "base/Text.h"
#include "base/Tr.h"
#include "base/Units.h"
#include "review/EvidenceSide.h"
#include "theme/ButtonLook.h"
#include "widgets/Card.h"
#include "widgets/Paragraph.h"
#include "wording/PlainWords.h"
#include "wording/Summaries.h"

#include <QBoxLayout>
#include <QPushButton>

namespace countersign::ui {

namespace {

constexpr qsizetype kKeptPictureBytes = 16 * kMiB;

QString titleOfTheirs(const RowEvidence& evidence, const Excerpt& excerpt)
{
    const bool isSupplier
        = !(evidence.columns + QStringList(excerpt.input)).filter("supplier", Qt::CaseInsensitive).isEmpty();
    if (!excerpt.input.isEmpty() || (excerpt.hasRecord() && !excerpt.canBeDrawn()))
        return isSupplier ? Tr::tr("The supplier’s list") : Tr::tr("Their list");
    if (evidence.sources.empty() && !excerpt.hasRecord())
        return Tr::tr("The source");
    return isSupplier ? Tr::tr("The supplier’s page") : Tr::tr("Their page");
}

QString placeOfTheirs(const RowEvidence& evidence, const Excerpt& excerpt)
{
    constexpr int kWidestAddress = 220; // What follows it matters more.
    QStringList parts{excerpt.input};
    if (!evidence.sources.empty() && excerpt.input.isEmpty()) {
        const CitedSource& source = evidence.sources.front();
        const QString when = source.step ? plainTime(source.step->time) : QString();
        parts << QFontMetrics(fontOf(TextStyle::Small))
                     .elidedText(source.url.section("://", 1).left(kKiB), Qt::ElideMiddle, dp(kWidestAddress))
              << (!source.step                     ? Tr::tr("never asked for")
                  : source.step->status / 100 == 2 ? Tr::tr("fetched %1").arg(when)
                                                   : Tr::tr("tried %1").arg(when));
    }
    parts << describePlaceWithin(excerpt);
    parts.removeAll(QString());
    return parts.join(" · ");
}

/// Why the row is not proven, with the report's own word on it.
QString remarkOnTheirs(const RowEvidence& evidence, bool hasRecord)
{
    constexpr qsizetype kLongestExplanation = 240;
    const std::optional<RowVerdict> verdict = evidence.proof.verdict;
    if (!verdict || verdict == RowVerdict::Proven)
        return hasRecord ? QString() : Tr::tr("No source lists this.");
    const auto column
        = std::ranges::find(evidence.columns, "explanation", headerKey) - evidence.columns.begin();
    const QString said
        = column < evidence.columns.size() ? evidence.cells.value(column).trimmed() : QString();
    return marked(isContradiction(*verdict) ? Tone::Bad : Tone::Warning, describeStanding(*verdict))
           + (said.isEmpty() || hasRecord
                  ? QString()
                  : '\n' + Tr::tr("The report says: “%1”").arg(visible(said.left(kLongestExplanation))));
}

} // namespace

EvidencePane::EvidencePane(Link& link)
    : m_link(link)
    , m_whole(named(new QPushButton(Tr::tr("Whole page")), "wholePage", Tr::tr("Show the whole page")))
    , m_theirs(
          new EvidenceSide("their", ExcerptView::Form::AmongNeighbours, styled(m_whole, ButtonLook::Small)))
    , m_ours(new EvidenceSide("our", ExcerptView::Form::Alone))
    , m_pictures(kKeptPictureBytes)
{
    tinted(this)->setObjectName("evidencePane");
    setMinimumHeight(dp(140));
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(dp(20), dp(12), dp(20), dp(14));
    layout->setSpacing(dp(16));
    for (const auto& [side, share] : {std::pair(m_theirs, 5), {m_ours, 3}}) {
        side->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        layout->addWidget(side, share);
    }
    m_settle.setSingleShot(true);
    m_settle.setInterval(150ms);
    connect(&m_settle, &QTimer::timeout, this, [this] { m_row.row < 0 ? hide() : draw(); });
    connect(m_whole, &QPushButton::clicked, this, &EvidencePane::wholeSourceWanted);
    hide();
}

void EvidencePane::display(const ArtifactView& artifact)
{
    m_hasEvidence = artifact.proof && !orEmpty(artifact.provenFields).empty();
    if (std::exchange(m_row.id, artifact.id) != artifact.id || !m_hasEvidence) {
        m_pictures.clear();
        m_theirs->setTitle(Tr::tr("The source"), {});
        m_ours->setTitle(Tr::tr("Your input"), {});
        follow(std::nullopt);
    }
    if (!m_hasEvidence)
        hide();
}

void EvidencePane::follow(const std::optional<RowPlace>& place)
{
    const RowPlace wanted = place && m_hasEvidence ? *place : RowPlace{.row = -1};
    if (isCurrent({m_row.id, wanted.table, wanted.row}))
        return;
    if (std::exchange(m_row.table, wanted.table) != wanted.table)
        m_pictures.clear();
    m_row.row = wanted.row;
    m_drawing.request_stop();
    // At once, so that one row's evidence is never seen under another.
    clear(Tr::tr("Looking it up…"), Tone::Muted);
    if (wanted.row < 0) {
        m_settle.start();
        return;
    }
    m_settle.stop();
    show();
    fetch();
}

bool EvidencePane::isCurrent(const RowInView& row) const
{
    return row.id == m_row.id && row.table == m_row.table && row.row == m_row.row;
}

void EvidencePane::fetch()
{
    if (m_row.row < 0 || std::exchange(m_isFetching, true))
        return;
    m_link.run(
        this, [row = m_row](Client& client) { return client.ask(GetRowEvidence{row}); },
        [this, row = m_row](const Result<RowEvidence>& evidence) {
            m_isFetching = false;
            if (!isCurrent(row))
                fetch();
            else if (evidence)
                present(*evidence);
            else
                clear(marked(Tone::Bad, visible(evidence.error().message)), Tone::Bad);
        });
}

void EvidencePane::present(const RowEvidence& evidence)
{
    const RowProof& proof = evidence.proof;
    const Excerpt theirs
        = proof.theirs || proof.others.empty() ? orEmpty(proof.theirs) : proof.others.front();
    const RowVerdict verdict = proof.verdict.value_or(RowVerdict::Proven);
    m_theirs->setTitle(titleOfTheirs(evidence, theirs), placeOfTheirs(evidence, theirs));
    m_theirs->remark(remarkOnTheirs(evidence, theirs.hasRecord()), verdict == RowVerdict::Proven ? Tone::Muted
                                                                   : isContradiction(verdict)
                                                                       ? Tone::Bad
                                                                       : Tone::Warning);
    m_theirs->showRecord(theirs);
    m_whole->setVisible(std::ranges::any_of(
        evidence.sources, [](const CitedSource& each) { return each.step && orEmpty(each.step->viewable); }));

    const Excerpt ours = orEmpty(proof.ours);
    m_ours->setTitle(ours.input.isEmpty() ? Tr::tr("Your input")
                                          : Tr::tr("Your %1").arg(plainName(ours.input).toLower()),
                     describePlaceWithin(ours));
    m_ours->remark(ours.hasRecord()        ? QString()
                   : evidence.inputsErased ? Tr::tr("The inputs were erased when this file was settled.")
                                           : Tr::tr("No input lists this."),
                   Tone::Muted);
    m_ours->showRecord(ours);

    if (const Picture* kept = m_pictures.object(m_row.row))
        m_theirs->showPicture(*kept);
    else if (proof.theirs && proof.theirs->canBeDrawn())
        m_settle.start();
}

/// If it cannot be drawn, the record stays on show as text.
void EvidencePane::draw()
{
    m_drawing = m_link.run(
        this, [row = m_row](Client& client) { return client.ask(GetEvidencePicture{row}); },
        [this, row = m_row](const Result<Picture>& picture) {
            if (!picture || !isCurrent(row))
                return;
            m_theirs->showPicture(*picture);
            m_pictures.insert(row.row, new Picture(*picture), picture->rgba.size());
        });
}

void EvidencePane::clear(const QString& why, Tone tone)
{
    for (EvidenceSide* side : {m_theirs, m_ours}) {
        side->forgetPlace();
        side->remark(why, tone);
        side->showRecord(std::nullopt);
    }
}

} // namespace countersign::ui
