#include "tasks/StartDialog.h"

#include "base/Text.h"
#include "base/Tr.h"
#include "policy/Title.h"
#include "tasks/ApproverNotice.h"
#include "wording/PlainWords.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>

namespace countersign::ui {

StartDialog::StartDialog(Link& link, QWidget* parent, const QString& heading, const QString& confirmText,
                         std::vector<PolicyView> policies)
    : WorkDialog(link, parent, heading, confirmText)
    , m_policies(std::move(policies))
    , m_policy(named(new QComboBox, "policy", {}))
    , m_title(named(new QLineEdit, "taskTitle", {}))
    , m_lackOfApprover(new ApproverNotice(this))
{
    m_policy->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    for (const PolicyView& each : m_policies) {
        const bool hasNamesake = std::ranges::count(m_policies, each.name, &PolicyView::name) > 1;
        const QString name = plainName(each.name) + (hasNamesake ? " (" + each.tenant + ')' : QString());
        m_policy->addItem(name + " · " + visible(asTitle(each.purpose)));
    }
    m_title->setMaxLength(kMaxTitleChars);
    m_title->setPlaceholderText(Tr::tr("Optional: what reviewers will know it by"));
    addRow(m_lackOfApprover);
    addRow(Tr::tr("Policy"), m_policy);
    addRow(Tr::tr("Title"), m_title);
    form()->labelForField(m_title)->setMinimumWidth(dp(88)); // In line with a comparison's fields.
    connect(m_policy, &QComboBox::currentIndexChanged, this, &StartDialog::describePolicy);
    connect(&link, &Link::rulesChanged, this, &StartDialog::lookForApprovers);
    describePolicy();
}

void StartDialog::supersede(const ArtifactView& artifact)
{
    m_supersedes = artifact.id;
    m_title->setText(orEmpty(artifact.title));
    setWindowTitle(Tr::tr("New version of %1").arg(visible(artifact.name)));
}

const PolicyView& StartDialog::policy() const
{
    return m_policies.at(m_policy->currentIndex());
}

void StartDialog::preferPolicy(const std::function<bool(const PolicyView&)>& suits)
{
    if (const auto found = std::ranges::find_if(m_policies, suits); found != m_policies.end())
        m_policy->setCurrentIndex(static_cast<int>(found - m_policies.begin()));
}

QString StartDialog::title() const
{
    return m_title->text();
}

/// Nothing else of a policy is taken afresh, since that would make the form's fields again.
void StartDialog::lookForApprovers()
{
    link().run(
        this, [](Client& client) { return client.list(ListPolicies()); },
        [this](const Result<std::vector<PolicyView>>& latest) {
            for (const PolicyView& now : latest.value_or(std::vector<PolicyView>())) {
                if (const auto held = std::ranges::find(m_policies, now.id, &PolicyView::id);
                    held != m_policies.end())
                    held->lacksApprover = now.lacksApprover;
            }
            m_lackOfApprover->display(policy());
            refit();
        });
}

void StartDialog::describePolicy()
{
    m_lackOfApprover->display(policy());
    emit policyChosen();
    refit();
}

} // namespace countersign::ui
