// What the agent does.

#include "Walk.h"
#include "operations/RemoteSession.h"

namespace countersign::test {

void Walk::run()
{
    if (!m_model.takesWork()) {
        // Where no disk can be filled, the walk goes the same way without this step.
        if (m_model.isPaused() || m_scene.disk())
            agree("run", false, outcomeOf(m_scene.start(Scene::kPlain, "pass")));
        return;
    }
    const auto [kind, isFaulty] = m_errands.deal(m_dice);
    runErrand(nameOf(kind), Errand::of(kind, m_model.fileCount(), isFaulty, m_dice, m_scene.to().web));
    if (kind == Errand::Kind::Payroll && !isFaulty)
        relay(sign({{m_model.fileCount() - 1}, Model::kFolder}, "analyst-1"));
}

/// Makes the bytes of an uncertain delivery again, as another file, and has that approved.
void Walk::runTwin()
{
    std::vector<Parcel> parcels = m_model.uncertain();
    std::erase_if(parcels,
                  [this](const Parcel& each) { return m_made[each.files[0]].policy != Scene::kPlain; });
    if (parcels.empty())
        return;
    const Parcel parcel = m_dice.oneOf(parcels);
    runErrand("twin", {Scene::kPlain, {static_cast<const Product&>(m_made[parcel.files.back()])}});
    relay(sign({{m_model.fileCount() - 1}, parcel.effect}, "analyst-1"));
}

void Walk::runErrand(const QString& kind, const Errand& errand)
{
    const int first = m_model.fileCount();
    note("run " + kind, QString("for file %1").arg(first));
    // A set's folder is named for the title.
    const auto task = m_scene.start(errand.policy, errand.code(first), QString("../Pack %1").arg(first));
    agree("run", true, outcomeOf(task));
    Caller agent = as("agent");
    TaskView ended = must(awaitTask(agent, *task));
    expect(ended.artifacts.size() == errand.products.size(),
           "It did not make its files. " + ended.standardError);
    std::ranges::sort(ended.artifacts, {}, &ArtifactView::name);

    Caller owner = as("owner");
    must(awaitTask(owner, *task)); // For them it is the real run, which follows a rehearsal.
    for (size_t index = 0; const Product& product : errand.products) {
        m_model.add({errand.policy, first, product.content, product.effects, !product.fault.isEmpty()});
        m_made.push_back({product, errand.policy, ended.artifacts[index++].id, *task});
        checkFindings(m_made.back(), must(Review::fetchChecked(owner, m_made.back().id)).artifact);
    }
    checkRequester(first);
}

void Walk::tryWalls()
{
    Caller owner = as("owner");
    const TaskView task
        = must(awaitTask(owner, must(m_scene.start(Scene::kPlain, codeTryingWalls(m_scene)))));
    note("try the walls", task.standardOutput);
    expect(task.standardOutput == kWallsHeld, "A wall gave way. " + task.standardError);
    expect(compactJson({{"heard", m_scene.to().web.heard()}}).contains(Scene::kSecret),
           "No credential was added.");
    expect(!task.standardError.contains(Scene::kSecret), "A cell learnt a credential.");
}

void Walk::widenPolicyUnderSession()
{
    Caller agent = as("agent");
    const RemoteSession session = must(RemoteSession::open(agent, {{Scene::kPlain}}));
    setPolicy(Scene::kPlain, m_model.approvalsNeeded(Scene::kPlain));
    const QString code = QString("get(SITE + '%1list.html')[0]").arg(m_scene.newestFolder());
    const QString status = must(session.run({m_scene.to().web.script(code).toUtf8()})).value;
    note("widen the policy under a session", status);
    expect(status == "403", "A running task gained from a new policy.");
    must(session.close());
    must(awaitTask(agent, session.id()));
}

void Walk::pauseStuckTask()
{
    const auto silences = [this] { return m_scene.to().web.lines().count("GET /shop/silence"); };
    const qsizetype before = silences();
    const TaskId task = must(m_scene.start(Scene::kPlain, "get(shop + 'silence')"));
    note("pause a stuck task");
    await([&] { return silences() > before; }, "Its request never came.");
    togglePause();
    Caller owner = as("owner");
    const TaskView ended = must(awaitTask(owner, task));
    expect(ended.error && ended.error->code == ErrorCode::TaskPaused, "The pause did not end it.");
}

} // namespace countersign::test
