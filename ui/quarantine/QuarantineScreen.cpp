#include "quarantine/QuarantineScreen.h"

#include "common/Command.h"
#include "common/Paragraph.h"
#include "common/Wording.h"
#include "review/QueuePane.h"

#include <QPushButton>

namespace countersign::ui {

QuarantineScreen::QuarantineScreen(Link& link)
    : Desk(link,
           new QueuePane(link, "quarantine.list", "Nothing is quarantined.", QueuePane::Grouping::ByCause))
{
    const QStringList harms{"It holds confidential data", "It holds a key or token",
                            "It could run code when opened", "It is not what the policy asks for"};
    addDecision(
        new Command(this, "delete", "Delete…", Qt::CTRL | Qt::Key_Delete),
        [&link](const Review&) {
            return link.holds(Role::Security) ? "" : "Only security staff can delete a file.";
        },
        [=, this](const Review& review) {
            decideWithReason(review, Action::Delete,
                             "The content of %1 will be erased for good. Its findings and history stay.",
                             "You deleted %1.", harms);
        });
    addReject(harms);

    auto* command = new Command(this, "release", "Release…", Qt::CTRL | Qt::Key_Return);
    emphasise(command->button(), 1);
    addDecision(
        command, [](const Review& review) { return review.releaseRefusal.value_or(Error()).message; },
        [this](const Review& review) { release(review); });
}

void QuarantineScreen::release(const Review& review)
{
    // The file's name is filled in last, so nothing else here may look like a placeholder.
    const QString despite
        = QString("in spite of %1 (SHA-256 %2…). It still needs an analyst's approval to be sent.\n%3")
              .arg(causesOf(review.artifact).join(", "), review.digest.hex().left(12), caveat())
              .remove('%');
    decideWithReason(review, Action::Release, "Release %1 " + despite.trimmed(),
                     "You released %1. It now waits for an analyst.",
                     {"I read each finding, and it is harmless", "The receiver expects this content",
                      "I checked it with other tools"});
}

} // namespace countersign::ui
