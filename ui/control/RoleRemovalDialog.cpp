#include "control/RoleRemovalDialog.h"

#include "base/Json.h"
#include "client/Signing.h"
#include "common/Paragraph.h"

#include <QComboBox>

namespace countersign::ui {

RoleRemovalDialog::RoleRemovalDialog(Link& link, QWidget* parent)
    : WorkDialog(link, parent, "Remove a person or role", "Sign and remove")
    , m_choices(named(new QComboBox, "removed", {}))
{
    addRow(new Paragraph("An analyst's unspent approvals become void at once, and giving the role back does "
                         "not revive them."));
    addRow("Remove", m_choices);
    m_choices->setPlaceholderText("Choose");
    link.run(
        this, [](Session& session) { return session.list("principal.list"); },
        [this](const Result<QJsonArray>& principals) {
            for (const QJsonObject& principal : objectsOf(principals.value_or(QJsonArray()))) {
                if (principal.contains("fingerprint"))
                    offer(principal);
            }
        });
}

void RoleRemovalDialog::offer(const QJsonObject& person)
{
    const QString name = person["name"].toString();
    for (const QJsonObject& grant : objectsOf(person["grants"])) {
        const QString tenant = grant["tenant"].toString();
        const QString role = grant["role"].toString();
        if (tenant.isEmpty())
            continue;
        if (const QString whole = QString("%1, from %2").arg(name, tenant); m_choices->findText(whole) < 0)
            m_choices->addItem(whole, QStringList{name, tenant});
        m_choices->addItem(QString("%1, only as %2 in %3").arg(name, role, tenant),
                           QStringList{name, tenant, role});
    }
}

Result<WorkDialog::Work> RoleRemovalDialog::work() const
{
    if (m_choices->currentIndex() < 0)
        return fail(ErrorCode::Usage, "Choose whom to remove.");
    return [chosen = m_choices->currentData().toStringList()](Session& session) {
        return submitChange(session, Action::RemovePerson, chosen[1],
                            compactJson({{"name", chosen[0]}, {"roles", toJsonArray(chosen.mid(2))}}));
    };
}

} // namespace countersign::ui
