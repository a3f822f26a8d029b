#include "common/ReasonDialog.h"

#include "base/Limits.h"

#include <QLineEdit>

namespace countersign::ui {

ReasonDialog::ReasonDialog(Link& link, QWidget* parent, const QString& verb, const QString& consequence,
                           Decide decide)
    : WorkDialog(link, parent, verb, "Sign and " + verb.toLower())
    , m_reason(named(new QLineEdit, "reason", "Reason"))
    , m_decide(std::move(decide))
{
    m_reason->setMaxLength(kMaxReasonChars);
    m_reason->setPlaceholderText("Signed, and shown to the requester");
    addRow(new Paragraph(consequence));
    addRow("Reason", m_reason);
    m_reason->setFocus();
}

Result<WorkDialog::Work> ReasonDialog::work() const
{
    const QString reason = m_reason->text().trimmed();
    if (reason.isEmpty())
        return fail(ErrorCode::Usage, "Give a reason.");
    return [decide = m_decide, reason](Session& session) { return decide(session, reason); };
}

} // namespace countersign::ui
