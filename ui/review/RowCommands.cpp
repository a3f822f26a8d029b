#include "review/RowCommands.h"

#include "base/Tr.h"
#include "review/ArtifactPane.h"
#include "review/CommentsView.h"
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
    CommandAction* comment = desk.addCommand(
        "comment", Tr::tr("Comment…"), Qt::CTRL | Qt::Key_M,
        [=](const Review& review) {
            return review.returnRefusal ? review.returnRefusal->message : lacksRow(review);
        },
        [pane](const Review&) {
            if (const auto place = pane->currentRow())
                pane->comments()->commentOnRow(*place);
        });
    QObject::connect(pane, &ArtifactPane::rowActivated, evidence, &QAction::trigger);
    QObject::connect(pane, &ArtifactPane::currentRowChanged, &desk, &Desk::updateCommands);
    return {evidence, comment};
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
            auto* dialog = new ProposeDialog(desk.link(), &desk, review);
            QObject::connect(dialog, &ProposeDialog::proposed, &desk, announce);
            dialog->open();
        });
    QObject::connect(&desk, &Desk::commandsUpdated, propose, [propose](const Review& review) {
        propose->button()->setVisible(!review.changeSets.empty());
    });
    return propose;
}

} // namespace countersign::ui
