#include "people/AgentDialogs.h"

#include "base/Json.h"
#include "base/Text.h"
#include "base/Tr.h"
#include "client/Signing.h"
#include "people/DialogParts.h"
#include "people/HandOver.h"
#include "people/PeopleScreen.h"
#include "policies/ApplyDialog.h"
#include "policy/PolicyText.h"
#include "widgets/Paragraph.h"

#include <QJsonArray>

namespace countersign::ui {
namespace {

/// Lists the policies of whichever tenant is chosen, after the lines that it has already.
void listPoliciesIn(Link& link, QComboBox* policy, const QComboBox* tenant)
{
    link.run(
        policy, [](Client& client) { return client.list(ListPolicies()); },
        [=, fixed = policy->count()](const Result<std::vector<PolicyView>>& all) {
            const auto fill = [=] {
                while (policy->count() > fixed)
                    policy->removeItem(fixed);
                for (const PolicyView& each : all.value_or(std::vector<PolicyView>())) {
                    if (each.tenant == tenant->currentText())
                        policy->addItem(each.name, each.name);
                }
            };
            QObject::connect(tenant, &QComboBox::currentIndexChanged, policy, fill);
            fill();
        });
}

/// The policy in force, with a text that also lists the agent.
Result<PolicyView> policyListing(Client& client, const GetPolicy& wanted, const QString& agent)
{
    PolicyView policy = TRY(client.ask(wanted));
    const QStringList path{"identity", "requesters"};
    const auto text = PolicyText::of(orEmpty(policy.text));
    if (!text)
        return fail(ErrorCode::InputInvalid, Tr::tr("The policy %1 could not be read.").arg(policy.name));
    QStringList requesters = stringsOf(text->value(path));
    if (requesters.contains(agent))
        return fail(ErrorCode::Conflict, Tr::tr("%1 is on %2 already.").arg(agent, policy.name));
    policy.text = TRY(text->with(path, QJsonArray::fromStringList(requesters << agent))).text();
    return policy;
}

void offerToApply(Link& link, PeopleScreen* parent, const PolicyView& policy, const QString& agent)
{
    auto* dialog = new ApplyDialog(link, parent, Tr::tr("Put %1 on %2").arg(agent, policy.name),
                                   orEmpty(policy.text), policy.version);
    dialog->announceOn(parent);
    dialog->open();
}

void putOnPolicy(Link& link, PeopleScreen* parent, const GetPolicy& wanted, const QString& agent)
{
    link.run(
        parent, [=](Client& client) { return policyListing(client, wanted, agent); },
        [=, &link](const Result<PolicyView>& policy) {
            if (policy)
                offerToApply(link, parent, *policy, agent);
            else
                emit parent->notice(policy.error().message, Tone::Warning);
        });
}

} // namespace

WorkDialog* askForAgent(Link& link, PeopleScreen* parent)
{
    auto* dialog
        = new RequestDialog(link, parent, Tr::tr("Add an agent"), Tr::tr("Sign and add"),
                            Tr::tr("An agent asks for work with a token, under the policies that list it. If "
                                   "you choose a policy, you review and sign that change next."));
    const QLineEdit* name = addNameRow(dialog, Tr::tr("Name"));
    const QComboBox* tenant = addTenantRow(dialog, link.tenantsAs(Role::Admin));
    auto* policy = named(new QComboBox, "policy", {});
    policy->addItem(Tr::tr("None for now"));
    dialog->addRow(Tr::tr("Put it on a policy"), policy);
    listPoliciesIn(link, policy, tenant);
    dialog->ask([=, &link] {
        return [=, &link, wanted = name->text().trimmed(),
                under = GetPolicy{policy->currentData().toString(), tenant->currentText()}](
                   Client& client) -> Result<Done> {
            const NewAgent agent = TRY(submitChange(client, under.tenant, AddAgent{wanted}));
            return Done{Tr::tr("%1 was added.").arg(wanted), [=, &link] {
                            const QDialog* token = showToken(parent, link.home(), agent);
                            if (!under.name.isEmpty())
                                QObject::connect(token, &QDialog::finished, parent,
                                                 [=, &link] { putOnPolicy(link, parent, under, wanted); });
                        }};
        };
    });
    return dialog;
}

WorkDialog* askToPutOnPolicy(Link& link, PeopleScreen* parent, const PrincipalView& agent)
{
    auto* dialog = new RequestDialog(
        link, parent, Tr::tr("Put %1 on a policy").arg(agent.name), Tr::tr("See the change"),
        Tr::tr("It can then ask for tasks under that policy. Nothing changes until you sign."));
    const QComboBox* tenant = addTenantRow(dialog, agent.tenants());
    auto* policy = named(new QComboBox, "policy", {});
    dialog->addRow(Tr::tr("Policy"), policy);
    listPoliciesIn(link, policy, tenant);
    dialog->ask([=, &link]() -> Result<RequestDialog::Work> {
        if (policy->count() == 0)
            return fail(ErrorCode::Usage, Tr::tr("Its tenant has no policy yet. Make one in Policies."));
        return [=, &link, under = GetPolicy{policy->currentData().toString(), tenant->currentText()}](
                   Client& client) -> Result<Done> {
            const PolicyView changed = TRY(policyListing(client, under, agent.name));
            return Done{{}, [=, &link] { offerToApply(link, parent, changed, agent.name); }};
        };
    });
    return dialog;
}

} // namespace countersign::ui
