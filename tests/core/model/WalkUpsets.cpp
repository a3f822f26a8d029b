// What administrators and the machine do to work that is under way.

#include "Walk.h"
#include "operations/Backups.h"

namespace countersign::test {

void Walk::change(const QString& person, Action action, const QString& tenant, const QByteArray& document)
{
    agree(nameOf(action), true, m_scene.change(person, action, tenant, document));
}

void Walk::setPolicy(const QString& policy, int approvals)
{
    note("policy", QString("%1 needs %2").arg(policy).arg(approvals));
    m_model.changePolicy(policy, approvals);
    agree(nameOf(Action::ApplyPolicy), true, m_scene.applyPolicy(policy, approvals));
}

void Walk::changePolicy()
{
    const QString policy
        = m_dice.chance(4) ? m_dice.oneOf(QStringList{Scene::kPrices, Scene::kPayroll}) : Scene::kPlain;
    setPolicy(policy, 3 - m_model.approvalsNeeded(policy));
}

void Walk::togglePause()
{
    m_model.setPaused(!m_model.isPaused());
    if (m_model.isPaused())
        change("admin", Action::Pause, "acme", "{}");
    else
        change("owner", Action::Resume, {},
               R"({"all":true})"); // A restore's pause is the operator's to lift.
}

void Walk::toggleRole()
{
    const bool gains = !m_model.isAnalyst("analyst-2");
    m_model.setAnalyst("analyst-2", gains);
    QJsonObject document{{"name", "analyst-2"}, {"roles", QJsonArray{"analyst"}}};
    if (gains)
        document["public_key_pem"] = m_scene.site().publicKey("analyst-2").pem();
    change("owner", gains ? Action::AddPerson : Action::RemovePerson, "acme", compactJson(document));
}

/// An approval outlasts one move, with minutes to spare, and never two.
void Walk::moveClock()
{
    note("wait");
    const size_t waiting = m_model.waiting().size();
    m_model.wait(Model::kValidity / 2 + 1min);
    m_scene.setTime(m_model.clock());
    m_scene.site().setClock(m_model.clock());
    // The executor's timers know nothing of a clock that jumps, but at its start it drops what has expired.
    if (m_model.waiting().size() < waiting)
        crash();
}

void Walk::relayWithClockTurnedBack(const Pocketed& pocketed)
{
    note("turn the clock back");
    // Time that has left no trace in the log cannot be held to.
    change("admin", Action::AddAgent, "acme",
           compactJson({{"name", QString("agent-%1").arg(m_history.size())}}));
    m_scene.site().setClock(0s);
    if (m_dice.chance(2))
        crash();
    relay(pocketed);
    m_scene.site().setClock(m_model.clock());
}

void Walk::crash()
{
    note("crash");
    m_scene.site().killExecutor();
    m_scene.site().startWithClock();
}

void Walk::fillDisk()
{
    approvable(Errand::Kind::Report); // Since nothing can be made meanwhile.
    awaitChecks();
    m_model.setDiskFull(true);
    note("fill the disk");
    if (m_scene.disk())
        m_scene.disk()->fill();
    for (int count = 0; count < m_stepsOnFullDisk.size(); ++count)
        take(m_stepsOnFullDisk);
    checkPromises();
    if (m_scene.disk())
        m_scene.disk()->makeRoom();
    m_model.setDiskFull(false);
    note("make room");
}

void Walk::backUp()
{
    m_backup = m_scene.outside(QString("backup-%1").arg(m_history.size()));
    m_model.backUp();
    change("owner", Action::Backup, {}, compactJson({{"folder", m_backup}}));
}

void Walk::restore()
{
    if (!m_model.hasBackup())
        return;
    checkPromises();
    note("restore beside the home");
    m_model.restore();
    putBackupInPlace(true);
}

void Walk::restoreLostHome()
{
    if (!m_model.hasBackup())
        return;
    checkPromises();
    note("restore a lost home");
    m_model.restoreAlone();
    m_scene.site().killExecutor();
    QDir(m_scene.site().home().path()).removeRecursively();
    putBackupInPlace(false);
}

void Walk::putBackupInPlace(bool mustCarryOver)
{
    const Installation& site = m_scene.site();
    const RestoreReport report = must(restoreFrom(site.home(), m_backup, {m_scene.outside("recovery.txt")}));
    expect(report.carriedOver == mustCarryOver && report.uncertain == std::ssize(m_model.uncertain()),
           "The restore says otherwise: " + compactJson(encodeObject(report)));
    if (report.replaced)
        QDir(*report.replaced).removeRecursively(); // A small disk has no room for many.
    m_checkpoint.clear();
    site.leaveOutSystemSignatures();
    site.startWithClock();
    checkPromises();
}

} // namespace countersign::test
