#include "quarantine/QuarantineScreen.h"

#include "base/Tr.h"
#include "review/ArtifactPane.h"
#include "review/QueuePane.h"
#include "review/Remedies.h"
#include "review/RowCommands.h"
#include "review/Verdicts.h"
#include "theme/ButtonLook.h"
#include "theme/Wording.h"
#include "widgets/CommandAction.h"
#include "wording/PlainWords.h"

#include <QPushButton>

namespace countersign::ui {

namespace {

/// Every finding that holds the file, or none unless a copy can leave out each.
Omissions removableCausesOf(const ArtifactView& artifact)
{
    Omissions causes;
    for (qint64 number = 1; number <= std::ssize(artifact.findings); ++number) {
        const Finding& finding = artifact.findings[number - 1];
        if (finding.severity != Severity::Blocking)
            continue;
        if (!canRemove(finding, artifact.mediaType))
            return {};
        causes.findings.push_back(number);
    }
    return causes;
}

} // namespace

QuarantineScreen::QuarantineScreen(Link& link)
    : Desk(link, QueueKind::Quarantine)
{
    queue()->model()->followWhileHidden();
    connect(queue()->model(), &ListModel::refreshed, this, [this, model = queue()->model()] {
        if (const qint64 total = model->page().total; model->isLoaded())
            emit waitingChanged(total > 0 ? QString("%L1").arg(total) : QString());
    });
    const QStringList harms{Tr::tr("It holds confidential data"), Tr::tr("It holds a key or token"),
                            Tr::tr("It could run code when opened"),
                            Tr::tr("It is not what the policy asks for")};
    const auto erase = [=, this](const Review& review) {
        decideWithReason(*this, review, Action::Delete,
                         Tr::tr("The content of %1 will be erased for good. Its findings and history stay."),
                         Tr::tr("You deleted %1."), harms);
    };
    CommandAction* deletion = addCommand(
        "delete", Tr::tr("Delete…"), Qt::CTRL | Qt::Key_Delete,
        [&link](const Review&) {
            return link.holds(Role::Security) ? QString() : Tr::tr("Only security staff can delete a file.");
        },
        erase);
    CommandAction* asItIs = addCommand(
        "release", Tr::tr("Release as it is…"), Qt::CTRL | Qt::Key_Return,
        [&link](const Review& review) {
            return link.holds(Role::Security) ? review.releaseRefusal.value_or(Error()).message
                                              : Tr::tr("Only security staff can release this as it is.");
        },
        [this](const Review& review) { release(review); });
    auto* remedies = new Remedies(*this);
    const QList<QAction*> gap{nullptr};
    offerCommands({addReturn(*this), addReject(*this, harms), asItIs, addCopyWithoutCauses(remedies)},
                  remedies->commands() + gap + addRowCommands(*this) + gap << addHold(*this) << deletion,
                  asItIs);
}

CommandAction* QuarantineScreen::addCopyWithoutCauses(Remedies* remedies)
{
    const auto objection = [remedies](const Review& review) {
        return removableCausesOf(review.artifact).isEmpty()
                   ? Tr::tr("No copy can leave out all that holds this file.")
                   : remedies->objectionToCopying(review);
    };
    CommandAction* command = addCommand(
        "copyWithout", Tr::tr("Make a copy without it"), Qt::CTRL | Qt::SHIFT | Qt::Key_Return, objection,
        [remedies](const Review& review) { remedies->makeCopy(removableCausesOf(review.artifact)); });
    setLook(command->button(), ButtonLook::Filled);
    connect(this, &Desk::commandsUpdated, command, [command](const Review& review) {
        const size_t count = removableCausesOf(review.artifact).findings.size();
        command->setText(count <= 1   ? Tr::tr("Make a copy without it")
                         : count == 2 ? Tr::tr("Make a copy without both")
                                      : Tr::tr("Make a copy without all %1").arg(count));
        command->button()->setVisible(count > 0);
    });
    return command;
}

void QuarantineScreen::release(const Review& review)
{
    // The file's name is filled in last, so nothing else here may look like a placeholder.
    const QString consequence
        = Tr::tr("Release %2 in spite of: %1. It still needs an analyst's approval to be sent.")
              .arg(plainFindings(blockingCodesOf(review.artifact.findings)).toLower().remove('%'));
    decideWithReason(*this, review, Action::Release,
                     (consequence + '\n' + pane()->caveat().remove('%')).trimmed(),
                     Tr::tr("You released %1. It now waits for an analyst."),
                     {Tr::tr("I read each finding, and it is harmless"),
                      Tr::tr("The receiver expects this content"), Tr::tr("I checked it with other tools")});
}

} // namespace countersign::ui
