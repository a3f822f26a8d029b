#include "review/RowCommands.h"

#include "base/Text.h"
#include "base/Tr.h"
#include "base/Units.h"
#include "preview/RowGrid.h"
#include "preview/RowMarks.h"
#include "review/ArtifactPane.h"
#include "review/EvidenceDialog.h"
#include "review/ProposeDialog.h"

#include <QPushButton>

namespace countersign::ui {

QList<QAction*> addRowCommands(Desk& desk)
{
    ArtifactPane* pane = desk.pane();
    const auto lacksRow
        = [pane](const Review&) { return pane->currentRow() ? QString() : Tr::tr("Select a row first."); };
    CommandAction* evidence
        = desk.addCommand("rowEvidence", Tr::tr("Evidence"), Qt::CTRL | Qt::Key_E, lacksRow,
                          [&desk, pane](const Review& review) {
                              if (const auto place = pane->currentRow())
                                  (new EvidenceDialog(desk.link(), &desk, review, *place))->open();
                          });
    for (RowGrid* grid : pane->grids())
        grid->offer({evidence});
    QObject::connect(pane->marks(), &RowMarks::told, &desk,
                     [&desk](const QString& words, Tone tone) { emit desk.notice(visible(words), tone); });
    QObject::connect(pane->marks(), &RowMarks::changed, &desk, &Desk::updateCommands);
    QObject::connect(pane, &ArtifactPane::rowActivated, evidence, &QAction::trigger);
    QObject::connect(pane, &ArtifactPane::currentRowChanged, &desk, &Desk::updateCommands);
    return {evidence};
}

CommandAction* addPropose(Desk& desk)
{
    const auto announce = [&desk](const ArtifactView& changes) {
        const bool passed = changes.state == ArtifactState::Candidate;
        emit desk.notice((passed ? Tr::tr("%1 waits in Review, for an approval of its own.")
                                 : Tr::tr("%1 is quarantined."))
                             .arg(changes.name),
                         passed ? Tone::Good : Tone::Warning);
        emit desk.wanted({Place::Review, changes.id});
    };
    CommandAction* propose = desk.addCommand(
        "propose", Tr::tr("Propose changes…"), Qt::CTRL | Qt::Key_U,
        [](const Review& review) { return review.proposalRefusal.value_or(Error()).message; },
        [&desk, announce](const Review& review) {
            desk.pane()->marks()->whenLoaded([&desk, announce, review] {
                auto* dialog = new ProposeDialog(desk.link(), &desk, review, desk.pane()->marks()->sheet());
                QObject::connect(dialog, &ProposeDialog::proposed, &desk, announce);
                dialog->open();
            });
        });
    QObject::connect(&desk, &Desk::commandsUpdated, propose, [&desk, propose](const Review& review) {
        const qint64 accepted = std::ssize(desk.pane()->marks()->sheet().rows(RowChoice::Accepted));
        propose->setText(accepted == 0 ? Tr::tr("Propose changes…")
                                       : Tr::tr("Propose %1…").arg(counted(accepted, "change")));
        propose->button()->setVisible(!review.changeSets.empty());
    });
    return propose;
}

} // namespace countersign::ui
