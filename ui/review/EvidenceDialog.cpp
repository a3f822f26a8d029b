#include "review/EvidenceDialog.h"

#include "api/EvidencePage.h"
#include "base/Text.h"
#include "base/Units.h"
#include "preview/PictureCanvas.h"
#include "theme/Wording.h"
#include "widgets/Label.h"
#include "widgets/Layouts.h"
#include "widgets/Screen.h"
#include "wording/PlainWords.h"
#include "wording/Summaries.h"

#include <QGridLayout>
#include <QPushButton>
#include <QTabWidget>

namespace countersign::ui {

namespace {

constexpr qsizetype kMaxEvidenceChars = 500;
constexpr qsizetype kMaxEvidenceColumns = 60;

void addCells(Notes& notes, const QStringList& columns, const QStringList& values)
{
    for (qsizetype at = 0; at < std::min(values.size(), kMaxEvidenceColumns); ++at)
        notes.push_back({Tr::tr("%1: %2").arg(visible(plainName(columns.value(at).left(kMaxEvidenceChars))),
                                              visible(values[at].left(kMaxEvidenceChars)))});
}

void addSourceNotes(Notes& notes, const RowEvidence& evidence)
{
    notes.push_back(headingNote(Tr::tr("Its source")));
    for (const CitedSource& source : evidence.sources) {
        const StepView step = source.step.value_or(StepView());
        notes.push_back({visible(source.url.left(kMaxEvidenceChars))});
        if (!source.step)
            notes.push_back(markedNote(Tone::Bad, Tr::tr("The task never asked for this address.")));
        else if (step.status / 100 == 2)
            notes.push_back(markedNote(Tone::Good, Tr::tr("Fetched %1.").arg(plainMoment(step.time))));
        else
            notes.push_back(
                markedNote(Tone::Bad, Tr::tr("Asked for %1, but not had: %2")
                                          .arg(plainMoment(step.time),
                                               step.status > 0 ? Tr::tr("it answered %1.").arg(step.status)
                                                               : visible(orEmpty(step.detail)))));
    }
    if (evidence.sources.empty())
        notes.push_back({Tr::tr("This row cites no address."), Tone::Muted});
}

void addInputNotes(Notes& notes, const RowEvidence& evidence)
{
    for (const InputEvidence& input : evidence.inputs) {
        const std::vector<InputRow>& rows = input.rows;
        for (const InputRow& row : rows) {
            notes.push_back(
                headingNote(Tr::tr("The input %1, row %2").arg(input.name, QString::number(row.number))));
            addCells(notes, input.columns, row.cells);
        }
        if (rows.empty()) {
            notes.push_back(headingNote(Tr::tr("The input %1").arg(input.name)));
            notes.push_back({Tr::tr("None of its rows answers to this one."), Tone::Muted});
        } else if (input.count > 1) {
            notes.push_back(markedNote(
                Tone::Warning, Tr::tr("%1 of this input answer to it.").arg(counted(input.count, "row"))));
        }
    }
    if (evidence.inputs.empty()) {
        notes.push_back(headingNote(Tr::tr("Its inputs")));
        notes.push_back({evidence.inputsErased ? Tr::tr("They were erased when this file was settled.")
                                               : Tr::tr("Its task was given none."),
                         Tone::Muted});
    }
}

} // namespace

struct EvidenceDialog::Found {
    RowEvidence evidence;
    std::optional<StepView> snapshot; ///< Of the first source that was kept.
    std::optional<Finding> place; ///< Of what names this row in that. None if it could not be searched.

    /// As the source spells it, where that is known.
    QString key() const
    {
        const Excerpt excerpt = orEmpty(evidence.proof.theirs);
        return excerpt.hasRecord() ? excerpt.record().value(excerpt.keyColumns.value(0))
                                   : evidence.identifier;
    }
};

Result<EvidenceDialog::Found> EvidenceDialog::fetch(Client& client, const ArtifactId& id,
                                                    const RowPlace& place)
{
    Found found{TRY(client.ask(GetRowEvidence{id, place.table, place.row}))};
    for (const CitedSource& source : found.evidence.sources) {
        if (!source.step || !orEmpty(source.step->viewable))
            continue;
        const StepView step = TRY(fetchWholeStep(client, source.step->id));
        const bool hasRows = !orEmpty(step.outline).tables.empty();
        const QueryRequest wanted{.page = {.table = hasRows ? 0 : kTextTable},
                                  .find = found.key().left(kMaxEvidenceChars)};
        if (const auto searched = RemoteFile{{step.id}}.queryTable(client, wanted))
            found.place = hasRows ? Finding{.row = searched->foundRow} : Finding{.line = searched->foundRow};
        found.snapshot = step;
        break;
    }
    return found;
}

EvidenceDialog::EvidenceDialog(Link& link, QWidget* parent, const Review& review, const RowPlace& place)
    : QDialog(parent)
    , m_link(link)
    , m_row{review.id(), place.table, place.row}
    , m_tabs(named(new QTabWidget, "evidenceTabs", Tr::tr("Kinds of evidence")))
    , m_notes(new NoteView("evidence", Tr::tr("Where this row came from")))
    , m_page(named(new PictureCanvas, "markedPage", Tr::tr("The page, with this row marked")))
    , m_snapshot(new Preview(link))
    , m_code(new TextView("evidenceCode", Tr::tr("The code that ran")))
    , m_shared(new TextView("evidenceShared", Tr::tr("What the requester was given")))
{
    setWindowTitle(Tr::tr("Evidence for row %1").arg(place.number));
    setAttribute(Qt::WA_DeleteOnClose);
    resize(QSize(1120, 620).boundedTo(parent->window()->size()));
    m_page->hide();
    m_tabs->addTab(stackOf({m_drawing, stackOf({m_page}, 0)}, 1), Tr::tr("&Whole page"));
    m_tabs->addTab(stackOf({m_whyNoSnapshot, stackOf({m_snapshot}, 0)}, 1), Tr::tr("As it was &served"));
    m_tabs->addTab(m_code, Tr::tr("&Code"));
    m_tabs->addTab(m_shared, Tr::tr("Shared &back"));
    m_snapshot->tabs()->setDocumentMode(true);
    m_snapshot->hide();
    auto* close = named(new QPushButton(Tr::tr("Close")), "close", Tr::tr("Close"));
    connect(close, &QPushButton::clicked, this, &QDialog::reject);

    auto* layout = new QGridLayout(this);
    layout->setContentsMargins(dp(4), dp(18), dp(20), dp(16));
    layout->addWidget(padded(rowOf({new Label(windowTitle(), TextStyle::Title), nullptr}), {20, 0, 0, 0}), 0,
                      0, 1, 2);
    layout->addWidget(m_notes, 1, 0);
    layout->addWidget(m_tabs, 1, 1);
    layout->addWidget(close, 2, 1, Qt::AlignRight);
    m_notes->setProperty("isVerbatim", true);
    layout->setColumnStretch(0, 1);
    layout->setColumnStretch(1, 2);

    m_notes->display({{Tr::tr("Loading…"), Tone::Muted}});
    link.run(
        this, [id = review.id(), place](Client& client) { return fetch(client, id, place); },
        [this](const Result<Found>& evidence) {
            evidence ? display(*evidence)
                     : m_notes->display({markedNote(Tone::Bad, evidence.error().message)});
        });
}

void EvidenceDialog::drawPage()
{
    m_drawing->display(Tr::tr("Drawing the page…"), Tone::Muted);
    m_link.run(
        this, [row = m_row](Client& client) { return client.ask(GetEvidencePage{row}); },
        [this](const Result<Picture>& page) {
            m_drawing->display(page ? QString() : Tr::tr("It cannot be drawn. %1").arg(page.error().message),
                               Tone::Bad);
            if (!page)
                return;
            m_page->show();
            m_page->parentWidget()->layout()->activate();
            m_page->setWhole(*page);
            m_page->fitWidth();
            if (!page->found.empty())
                m_page->scrollTo(page->found.front());
        });
}

void EvidenceDialog::display(const Found& found)
{
    const RowEvidence& evidence = found.evidence;
    Notes notes{headingNote(Tr::tr("This row"))};
    addCells(notes, evidence.columns, evidence.cells);
    addSourceNotes(notes, evidence);
    addInputNotes(notes, evidence);
    notes.push_back(headingNote(Tr::tr("Shared with its requester")));
    notes.push_back({describeSharing(evidence)});
    m_notes->display(notes);

    const QString ifErased = evidence.erased ? Tr::tr("This has been erased, at the end of its keep.") : "";
    m_code->display(evidence.script, ifErased.isEmpty() ? Tr::tr("No code ran.") : ifErased);
    m_shared->display(evidence.shared,
                      ifErased.isEmpty() ? Tr::tr("No printed text went back to the requester.") : ifErased);
    if (const Excerpt theirs = orEmpty(evidence.proof.theirs); theirs.isWebPage && theirs.input.isEmpty())
        drawPage();
    else
        m_tabs->setTabVisible(0, false);

    if (!found.snapshot) {
        m_whyNoSnapshot->display(Tr::tr("No page was kept for this row."), Tone::Plain);
        return;
    }
    m_snapshot->show();
    m_snapshot->display(*found.snapshot);
    if (found.place && found.place->hasPlace())
        m_snapshot->goTo(*found.place);
    else if (!found.place)
        m_whyNoSnapshot->display(Tr::tr("This page could not be searched for the row."), Tone::Plain);
    else if (orEmpty(evidence.proof.theirs).answer >= 0)
        m_whyNoSnapshot->display(
            Tr::tr("This is the page as it was served, before its script added this row."), Tone::Plain);
    else
        m_whyNoSnapshot->display(
            Tr::tr("“%1” was not found in this page.").arg(visible(found.key().left(80))), Tone::Warning);
}

} // namespace countersign::ui
