#include "review/Verdicts.h"

#include "base/Text.h"
#include "base/Tr.h"
#include "preview/RowMarks.h"
#include "review/ArtifactPane.h"
#include "review/ReturnDialog.h"
#include "widgets/ReasonDialog.h"

namespace countersign::ui {
namespace {

QString verbOf(Action action)
{
    const QMap<Action, QString> verbs{{Action::Reject, Tr::tr("Reject")},
                                      {Action::Release, Tr::tr("Release")},
                                      {Action::Delete, Tr::tr("Delete")},
                                      {Action::Hold, Tr::tr("Keep")},
                                      {Action::Unhold, Tr::tr("Stop keeping")}};
    return verbs.value(action);
}

void askToReturn(Desk& desk, const Review& review, const std::vector<RowComment>& comments)
{
    auto* dialog = new ReturnDialog(desk.link(), &desk, review, comments);
    QObject::connect(dialog, &WorkDialog::succeeded, &desk, [&desk, review] {
        emit desk.notice(Tr::tr("You returned %1.").arg(visible(review.artifact.name)), Tone::Plain,
                         Target{Place::Audit, review.id()});
    });
    dialog->open();
}

} // namespace

void decideWithReason(Desk& desk, const Review& review, Action action, const QString& consequence,
                      const QString& done, const QStringList& reasons)
{
    const QString name = visible(review.artifact.name);
    const auto decide = [=](Client& client, const QString& reason) {
        return doneIf(submitVerdict(client, review, action, reason));
    };
    auto* dialog
        = new ReasonDialog(desk.link(), &desk, verbOf(action), consequence.arg(name), decide, reasons);
    dialog->setWindowTitle(verbOf(action) + ' ' + name);
    if (action == Action::Reject || action == Action::Delete)
        dialog->markAsGrave();
    const Target result{action == Action::Release ? Place::Review : Place::Audit, review.id()};
    QObject::connect(dialog, &WorkDialog::succeeded, &desk,
                     [=, &desk] { emit desk.notice(done.arg(name), Tone::Plain, result); });
    dialog->open();
}

CommandAction* addReturn(Desk& desk)
{
    const auto sendBack = [&desk](const Review& review) {
        RowMarks* marks = desk.pane()->marks();
        marks->whenLoaded([&desk, marks, review] {
            desk.link().run(
                &desk,
                [review, sheet = marks->sheet()](Client& client) {
                    return commentsFrom(client, review, sheet);
                },
                [&desk, review](const Result<std::vector<RowComment>>& comments) {
                    if (comments)
                        askToReturn(desk, review, *comments);
                    else
                        emit desk.notice(visible(comments.error().message), Tone::Bad);
                });
        });
    };
    return desk.addCommand(
        "return", Tr::tr("Return…"), Qt::CTRL | Qt::Key_B,
        [](const Review& review) { return review.returnRefusal.value_or(Error()).message; }, sendBack);
}

CommandAction* addReject(Desk& desk, const QStringList& reasons)
{
    const auto objection = [](const Review& review) {
        const ArtifactState state = review.artifact.state;
        return state == ArtifactState::Rejected || state == ArtifactState::Superseded
                   ? Tr::tr("This file is closed already.")
                   : QString();
    };
    return desk.addCommand("reject", Tr::tr("Reject…"), Qt::CTRL | Qt::Key_R, objection,
                           [&desk, reasons](const Review& review) {
                               decideWithReason(desk, review, Action::Reject,
                                                Tr::tr("%1 will leave the queue, and can never be sent."),
                                                Tr::tr("You rejected %1."), reasons);
                           });
}

CommandAction* addHold(Desk& desk)
{
    const auto objection = [&desk](const Review&) {
        return desk.link().holds(Role::Security)
                   ? QString()
                   : Tr::tr("Only security staff can keep a file from erasure.");
    };
    const auto toggle = [&desk](const Review& review) {
        if (review.artifact.heldBy)
            decideWithReason(desk, review, Action::Unhold,
                             Tr::tr("%1 will be erased when its time comes, which may be at once."),
                             Tr::tr("%1 is no longer kept from erasure."));
        else
            decideWithReason(desk, review, Action::Hold,
                             Tr::tr("Nobody and nothing will erase %1, or its task's inputs and output, "
                                    "until security staff allow that again. It can still be sent."),
                             Tr::tr("%1 is kept from erasure."));
    };
    CommandAction* hold = desk.addCommand("hold", Tr::tr("Keep from erasure…"),
                                          Qt::CTRL | Qt::SHIFT | Qt::Key_H, objection, toggle);
    QObject::connect(&desk, &Desk::commandsUpdated, hold, [hold](const Review& review) {
        hold->setText(review.artifact.heldBy ? Tr::tr("Allow erasure…") : Tr::tr("Keep from erasure…"));
    });
    return hold;
}

} // namespace countersign::ui
