#include "deliveries/TestDialog.h"

#include "base/Tr.h"
#include "widgets/Paragraph.h"
#include "wording/PlainWords.h"

#include <QComboBox>

namespace countersign::ui {

TestDialog::TestDialog(Link& link, QWidget* parent)
    : WorkDialog(link, parent, Tr::tr("Test a destination"), Tr::tr("Test"))
    , m_effects(named(new QComboBox, "effect", {}))
{
    addRow(new Paragraph(Tr::tr("This tries the address and its password or key. No file or mail is sent, no "
                                "tool is called, and nothing there is changed."),
                         Tone::Muted));
    m_effects->setPlaceholderText(Tr::tr("Loading…"));
    m_effects->setProperty("isVerbatim", true); // Policies choose these names.
    addRow(Tr::tr("Destination"), m_effects);
    link.run(
        this, [](Client& client) { return client.list(ListPolicies()); },
        [this](const Result<std::vector<PolicyView>>& policies) {
            m_effects->setPlaceholderText(policies ? Tr::tr("No policy has a destination") : QString());
            if (!policies) {
                showProblem(policies.error().message);
                return;
            }
            for (const PolicyView& policy : *policies) {
                for (const QString& effect : policy.effects) {
                    m_trials.push_back({policy.under(), effect});
                    m_effects->addItem(Tr::tr("%1, of %2 (%3)").arg(effect, policy.name, policy.tenant));
                }
            }
            m_effects->setCurrentIndex(0);
        });
}

Result<WorkDialog::Work> TestDialog::work() const
{
    if (m_effects->currentIndex() < 0)
        return fail(ErrorCode::Usage, Tr::tr("No policy has a destination."));
    return [chosen = m_trials.at(m_effects->currentIndex())](Client& client) {
        return client.ask(chosen).map([](const DestinationTrial& tested) {
            return Done{plainDestination(tested.to) + ": " + tested.detail};
        });
    };
}

} // namespace countersign::ui
