#include "review/ReviewScreen.h"

#include "base/Tr.h"
#include "review/Approving.h"
#include "review/Remedies.h"
#include "review/RowCommands.h"
#include "review/Verdicts.h"
#include "theme/ButtonLook.h"

#include <QPushButton>

namespace countersign::ui {

ReviewScreen::ReviewScreen(Link& link)
    : Desk(link, QueueKind::Review)
{
    const auto* approving = new Approving(*this);
    const auto* remedies = new Remedies(*this);
    const QList<QAction*> gap{nullptr};
    offerCommands({addPropose(*this), addReturn(*this), addReject(*this, {}),
                   addNewVersion(approving->command()), approving->command()},
                  approving->exceptions() + gap + addRowCommands(*this) + gap + remedies->commands()
                      << addHold(*this),
                  approving->command());
}

/// For a file that was returned to this person, it takes the place of Approve.
CommandAction* ReviewScreen::addNewVersion(const CommandAction* approve)
{
    const auto objection = [this](const Review& review) {
        const bool isMine = review.artifact.state == ArtifactState::Returned
                            && review.artifact.requester == link().person();
        return isMine ? QString() : Tr::tr("This is for a file that was returned to you.");
    };
    CommandAction* answer
        = addCommand("newVersion", Tr::tr("Make a new version…"), QKeySequence::New, objection,
                     [this](const Review& review) { emit newVersionWanted(review.artifact); });
    setHint(styled(answer->button(), ButtonLook::Filled), describeKeys(answer->shortcut()));
    connect(this, &Desk::commandsUpdated, answer, [=](const Review& review) {
        const bool isMine = objection(review).isEmpty();
        answer->button()->setVisible(isMine);
        approve->button()->setVisible(!isMine);
    });
    return answer;
}

} // namespace countersign::ui
