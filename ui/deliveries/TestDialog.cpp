#include "deliveries/TestDialog.h"

#include "base/Json.h"
#include "base/Tr.h"
#include "widgets/Paragraph.h"

#include <QComboBox>

namespace countersign::ui {

TestDialog::TestDialog(Link& link, QWidget* parent)
    : WorkDialog(link, parent, Tr::tr("Test destination"), Tr::tr("Test"))
    , m_effects(named(new QComboBox, "effect", {}))
{
    addRow(new Paragraph(
        Tr::tr("This tries the address and its secret. No artifact is sent, and no record is changed.")));
    addRow(Tr::tr("Destination"), m_effects);
    link.run(
        this, [](Client& client) { return client.list("policy.list"); },
        [this](const Result<QJsonArray>& policies) {
            for (const QJsonObject& policy : objectsOf(policies.value_or(QJsonArray()))) {
                for (const QString& effect : stringsOf(policy["effects"]))
                    m_effects->addItem(
                        Tr::tr("%1, of %2 (%3)")
                            .arg(effect, policy["name"].toString(), policy["tenant"].toString()),
                        QJsonObject{
                            {"policy", policy["name"]}, {"tenant", policy["tenant"]}, {"effect", effect}});
            }
        });
}

Result<WorkDialog::Work> TestDialog::work() const
{
    if (m_effects->currentIndex() < 0)
        return fail(ErrorCode::Usage, Tr::tr("No policy has a destination."));
    return [chosen = m_effects->currentData().toJsonObject()](Client& client) {
        return client.call("destination.test", chosen);
    };
}

} // namespace countersign::ui
