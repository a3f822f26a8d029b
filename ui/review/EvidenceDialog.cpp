#include "review/EvidenceDialog.h"

#include "base/Json.h"
#include "base/Text.h"
#include "base/Units.h"
#include "theme/Wording.h"
#include "widgets/Screen.h"
#include "wording/Summaries.h"

#include <QGridLayout>
#include <QPushButton>
#include <QTabWidget>

namespace countersign::ui {

namespace {

constexpr qsizetype kMaxEvidenceChars = 500;
constexpr qsizetype kMaxEvidenceColumns = 60;

/// Adds `snapshot`: the first source that was kept, with the `row` or `line` of it that names this row.
Result<QJsonObject> fetchEvidence(Client& client, const QString& artifactId, const RowPlace& place)
{
    QJsonObject evidence = TRY(
        client.call("artifact.evidence", {{"id", artifactId}, {"table", place.table}, {"row", place.row}}));
    for (const QJsonObject& source : objectsOf(evidence.value("sources"))) {
        if (!source["step"]["viewable"].toBool())
            continue;
        QJsonObject step = TRY(fetchWholeStep(client, source["step"]["id"].toString()));
        const bool hasRows = !step.value("tables").toArray().isEmpty();
        const QueryRequest wanted{.page = {.table = hasRows ? 0 : kTextTable},
                                  .find = evidence.value("identifier").toString().left(kMaxEvidenceChars)};
        const auto found = RemoteFile{step.value("id").toString()}.queryTable(client, wanted);
        step[hasRows ? "row" : "line"] = found.map(&QueryResult::foundRow).value_or(-1);
        step["searched"] = found.has_value();
        evidence["snapshot"] = step;
        break;
    }
    return evidence;
}

void addCells(Notes& notes, const QJsonValue& columns, const QJsonValue& cells)
{
    const QStringList values = stringsOf(cells);
    for (qsizetype at = 0; at < std::min(values.size(), kMaxEvidenceColumns); ++at)
        notes.push_back({Tr::tr("%1: %2").arg(visible(columns[at].toString().left(kMaxEvidenceChars)),
                                              visible(values[at].left(kMaxEvidenceChars)))});
}

void addSourceNotes(Notes& notes, const QJsonObject& evidence)
{
    notes.push_back(headingNote(Tr::tr("Its source")));
    for (const QJsonObject& source : objectsOf(evidence["sources"])) {
        const QJsonValue step = source["step"];
        notes.push_back({visible(source["url"].toString().left(kMaxEvidenceChars))});
        if (!step.isObject())
            notes.push_back(markedNote(Tone::Bad, Tr::tr("The task never asked for this address.")));
        else if (step["status"].toInt() / 100 == 2)
            notes.push_back(markedNote(Tone::Good, Tr::tr("Fetched on %1.").arg(describeTime(step["time"]))));
        else
            notes.push_back(
                markedNote(Tone::Bad, Tr::tr("Asked for on %1, but not had: %2")
                                          .arg(describeTime(step["time"]),
                                               step["status"].toInt() > 0
                                                   ? Tr::tr("it answered %1.").arg(step["status"].toInt())
                                                   : visible(step["detail"].toString()))));
    }
    if (evidence["sources"].toArray().isEmpty())
        notes.push_back({Tr::tr("This row cites no address."), Tone::Muted});
}

void addInputNotes(Notes& notes, const QJsonObject& evidence)
{
    for (const QJsonObject& input : objectsOf(evidence["inputs"])) {
        const std::vector<QJsonObject> rows = objectsOf(input["rows"]);
        for (const QJsonObject& row : rows) {
            notes.push_back(
                headingNote(Tr::tr("The input %1, row %2")
                                .arg(input["name"].toString(), QString::number(row["number"].toInteger()))));
            addCells(notes, input["columns"], row["cells"]);
        }
        if (rows.empty()) {
            notes.push_back(headingNote(Tr::tr("The input %1").arg(input["name"].toString())));
            notes.push_back(
                {input["problem"].toString(Tr::tr("None of its rows answers to this one.")), Tone::Muted});
        } else if (input["count"].toInteger() > 1) {
            notes.push_back(markedNote(
                Tone::Warning,
                Tr::tr("%1 of this input answer to it.").arg(counted(input["count"].toInteger(), "row"))));
        }
    }
    if (evidence["inputs"].toArray().isEmpty()) {
        notes.push_back(headingNote(Tr::tr("Its inputs")));
        notes.push_back({evidence["inputs_erased"].toBool()
                             ? Tr::tr("They were erased when this file was settled.")
                             : Tr::tr("Its task was given none."),
                         Tone::Muted});
    }
}

} // namespace

EvidenceDialog::EvidenceDialog(Link& link, QWidget* parent, const Review& review, const RowPlace& place)
    : QDialog(parent)
    , m_notes(new NoteView("evidence", Tr::tr("Where this row came from")))
    , m_snapshot(new Preview(link))
    , m_code(new TextView("evidenceCode", Tr::tr("The code that ran")))
    , m_shared(new TextView("evidenceShared", Tr::tr("What the requester was given")))
{
    setWindowTitle(Tr::tr("Evidence for row %1").arg(place.number));
    setAttribute(Qt::WA_DeleteOnClose);
    resize(QSize(1120, 620).boundedTo(parent->window()->size()));
    auto* tabs = named(new QTabWidget, "evidenceTabs", Tr::tr("Kinds of evidence"));
    tabs->addTab(stackOf({m_whyNoSnapshot, stackOf({m_snapshot}, 0)}, 1), Tr::tr("&Snapshot"));
    tabs->addTab(m_code, Tr::tr("&Code"));
    tabs->addTab(m_shared, Tr::tr("Shared &back"));
    m_snapshot->tabs()->setDocumentMode(true);
    m_snapshot->hide();
    auto* close = named(new QPushButton(Tr::tr("Close")), "close", Tr::tr("Close"));
    connect(close, &QPushButton::clicked, this, &QDialog::reject);

    auto* layout = new QGridLayout(this);
    layout->addWidget(m_notes, 0, 0);
    layout->addWidget(tabs, 0, 1);
    layout->addWidget(close, 1, 1, Qt::AlignRight);
    layout->setColumnStretch(0, 2);
    layout->setColumnStretch(1, 3);

    m_notes->display({{Tr::tr("Loading…"), Tone::Muted}});
    link.run(
        this, [id = review.id(), place](Client& client) { return fetchEvidence(client, id, place); },
        [this](const Result<QJsonObject>& evidence) {
            evidence ? display(*evidence)
                     : m_notes->display({markedNote(Tone::Bad, evidence.error().message)});
        });
}

void EvidenceDialog::display(const QJsonObject& evidence)
{
    Notes notes{headingNote(Tr::tr("This row"))};
    addCells(notes, evidence["columns"], evidence["cells"]);
    addSourceNotes(notes, evidence);
    addInputNotes(notes, evidence);
    notes.push_back(headingNote(Tr::tr("Shared with its requester")));
    notes.push_back({describeSharing(evidence)});
    m_notes->display(notes);

    const QString ifErased
        = evidence["erased"].toBool() ? Tr::tr("This has been erased, at the end of its keep.") : "";
    m_code->display(evidence["script"].toString(), ifErased.isEmpty() ? Tr::tr("No code ran.") : ifErased);
    m_shared->display(evidence["shared"].toString(),
                      ifErased.isEmpty() ? Tr::tr("No printed text went back to the requester.") : ifErased);
    const QJsonObject snapshot = evidence["snapshot"].toObject();
    if (snapshot.isEmpty()) {
        m_whyNoSnapshot->display(Tr::tr("No snapshot was kept for this row."), Tone::Plain);
        return;
    }
    m_snapshot->show();
    m_snapshot->display(snapshot);
    if (const Finding place{.row = snapshot["row"].toInteger(-1), .line = snapshot["line"].toInteger(-1)};
        place.hasPlace())
        m_snapshot->goTo(place);
    else if (!snapshot["searched"].toBool())
        m_whyNoSnapshot->display(Tr::tr("This snapshot could not be searched for the row."), Tone::Plain);
    else
        m_whyNoSnapshot->display(Tr::tr("“%1” was not found in this snapshot.")
                                     .arg(visible(evidence["identifier"].toString().left(80))),
                                 Tone::Warning);
}

} // namespace countersign::ui
