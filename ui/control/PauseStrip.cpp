#include "control/PauseStrip.h"

#include "api/Policies.h"
#include "base/Text.h"
#include "base/Tr.h"
#include "operations/Pauses.h"
#include "widgets/CommandAction.h"
#include "widgets/Paragraph.h"
#include "widgets/RequestDialog.h"

#include <QComboBox>
#include <QLineEdit>
#include <QPushButton>

namespace countersign::ui {

namespace {

void addScope(QComboBox* box, const Scope& scope)
{
    box->addItem(capitalised(scope.describe()), QStringList{scope.tenant, scope.policy});
}

Scope chosenScope(const QComboBox* box)
{
    const QStringList parts = box->currentData().toStringList();
    return {parts.value(0), parts.value(1)};
}

} // namespace

PauseStrip::PauseStrip(Link& link, QWidget* window)
    : Banner(Tr::tr("Resume…"), Qt::CTRL | Qt::ALT | Qt::Key_P)
    , m_link(link)
    , m_pause(new CommandAction(window, "pause", Tr::tr("Pause work"), Qt::CTRL | Qt::SHIFT | Qt::Key_P,
                                Icon::Pause))
{
    setObjectName("paused");
    button()->setObjectName("resume");
    connect(&link, &Link::rulesChanged, this, &PauseStrip::refresh);
    connect(m_pause, &QAction::triggered, this, &PauseStrip::pause);
    connect(this, &Banner::clicked, this, &PauseStrip::resume);
    m_pause->disableBecause(Tr::tr("Loading…"));
}

void PauseStrip::refresh()
{
    const bool mayPause
        = m_link.holds(Role::Security) || m_link.holds(Role::Admin) || m_link.holds(Role::Operator);
    m_pause->disableBecause(
        mayPause ? "" : Tr::tr("Security staff, administrators and the operator can pause work."));
    m_job.request_stop();
    m_job = m_link.run(
        this, [](Client& client) { return client.ask(ListPauses()); },
        [this](const Result<Pauses>& pauses) {
            if (!pauses)
                return;
            m_liftable = pauses->items;
            std::erase_if(m_liftable, [](const PauseView& pause) { return !pause.mayLift; });
            button()->setVisible(!m_liftable.empty());
            if (const QString words = describePauses(*pauses); words != accessibleName())
                display(words, Tone::Bad);
        });
}

void PauseStrip::pause()
{
    auto* dialog
        = new RequestDialog(m_link, this, Tr::tr("Pause"), Tr::tr("Sign and pause"),
                            Tr::tr("Running tasks end, waiting files are quarantined, and unspent "
                                   "approvals become void. Nothing can run, be "
                                   "released or be approved until work is resumed. Nothing is deleted."));
    dialog->markAsGrave();
    auto* scopes = named(new QComboBox, "scope", {});
    auto* reason = named(new QLineEdit, "reason", {});
    reason->setPlaceholderText(Tr::tr("Optional. Everyone whom it stops sees it"));
    dialog->addRow(Tr::tr("What"), scopes);
    dialog->addRow(Tr::tr("Reason"), reason);
    auto* ends = named(new Paragraph, "ends", Tr::tr("What it would end"));
    dialog->addRow(Tr::tr("Under way"), ends);
    const auto showWhatEnds = [=, &link = m_link] {
        link.run(
            dialog,
            [scope = chosenScope(scopes)](Client& client) { return previewHalt(client, Halt::Pause, scope); },
            [=, asked = scopes->currentIndex()](const Result<Explained<WorkInHand>>& work) {
                if (asked == scopes->currentIndex())
                    ends->display(work ? work->sentence : work.error().message, Tone::Plain);
                dialog->refit();
            });
    };
    connect(scopes, &QComboBox::currentIndexChanged, dialog, showWhatEnds);
    connect(&m_link, &Link::changed, dialog, showWhatEnds);
    if (m_link.holds(Role::Operator))
        addScope(scopes, {});
    for (const QString& tenant : m_link.tenants())
        addScope(scopes, {tenant});
    m_link.run(
        dialog, [](Client& client) { return client.list(ListPolicies()); },
        [scopes](const Result<std::vector<PolicyView>>& policies) {
            for (const PolicyView& policy : policies.value_or(std::vector<PolicyView>()))
                addScope(scopes, {policy.tenant, policy.name});
        });
    dialog->ask([=] {
        return [scope = chosenScope(scopes), why = reason->text().trimmed()](Client& client) {
            return doneIf(pauseWork(client, scope, why));
        };
    });
}

void PauseStrip::resume()
{
    auto* dialog
        = new RequestDialog(m_link, this, Tr::tr("Resume"), Tr::tr("Sign and resume"),
                            Tr::tr("Files that were quarantined only for this pause return to Review. "
                                   "Ended tasks and void approvals stay so."));
    auto* scopes = named(new QComboBox, "scope", {});
    dialog->addRow(Tr::tr("What"), scopes);
    for (const PauseView& pause : m_liftable)
        addScope(scopes, {pause.tenant, pause.policy});
    dialog->ask([=] {
        return [scope = chosenScope(scopes)](Client& client) { return doneIf(resumeWork(client, scope)); };
    });
}

} // namespace countersign::ui
