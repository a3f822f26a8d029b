#include "control/RecoveryStrip.h"

#include "api/Control.h"
#include "base/Tr.h"

namespace countersign::ui {

RecoveryStrip::RecoveryStrip(Link& link)
    : Banner(Tr::tr("Save it…"), Qt::CTRL | Qt::ALT | Qt::Key_S)
    , m_link(link)
{
    setObjectName("recovery");
    connect(&link, &Link::rulesChanged, this, &RecoveryStrip::refresh);
}

void RecoveryStrip::refresh()
{
    if (!m_link.holds(Role::Operator)) {
        hide();
        return;
    }
    m_link.run(
        this, [](Client& client) { return client.ask(GetStatus()); },
        [this](const Result<StatusView>& status) {
            if (status && status->recoveryKeySaved != false)
                hide();
            else if (status && isHidden())
                display(Tr::tr("Save the recovery key. Without it, a backup cannot be opened once the "
                               "operators' keys are lost."),
                        Tone::Warning);
        });
}

} // namespace countersign::ui
