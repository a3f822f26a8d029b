#include "Content.h"
#include "Format.h"
#include "Terminal.h"
#include "base/Json.h"
#include "base/Text.h"
#include "demo/FailureScenarios.h"
#include "operations/Audit.h"
#include "operations/Review.h"

#include <QProcess>

#include <csignal>

namespace countersign::cli {
namespace {

/// What the agent and its receivers have done by the time that a person looks.
struct Scene {
    TaskView careful;
    TaskView careless;
    TaskView summary;
    TaskView lapsedTask;
    DeliveryView lapsedDelivery;
    DeliveryView silentDelivery;
    std::vector<ArtifactId> actions;

    static Result<Scene> setIn(Demo& demo)
    {
        Scene scene;
        scene.lapsedTask = TRY(letTaskLapse(demo));
        scene.lapsedDelivery = TRY(letApprovalLapse(demo));
        scene.silentDelivery = TRY(sendToSilentReceiver(demo));
        scene.actions = TRY(demo.runFollowUp());
        TRY(demo.runSpendPack());
        scene.summary = TRY(demo.runSummary());
        scene.careless = TRY(demo.runComparison(Demo::Care::Careless));
        scene.careful = TRY(demo.runComparison(Demo::Care::Careful));
        return scene;
    }
};

Result<DeliveryView> readAndApprove(Client& client, const Review& review)
{
    say(TRY(contentOutcome(client, review.artifact, 8)).text);
    const Offer offer = TRY(review.offer());
    say("\nThe analyst signs this sentence:\n" + review.sentence(offer, offer.maxValidity));
    const DeliveryView accepted
        = TRY(relayApproval(client, TRY(review.approval(client, offer, offer.maxValidity, "Demo"))));
    DeliveryView delivery = TRY(awaitDelivery(client, accepted.id));
    say(deliveryOutcome(delivery).text);
    return delivery;
}

Result<DeliveryView> aReportArrives(Client& client, const Scene& scene)
{
    say("\n1. A report arrives. The agent has checked our prices on the supplier's site, and the analyst "
        "reads:");
    return readAndApprove(client, TRY(reviewMadeBy(client, scene.careful)));
}

Result<QString> anAddressIsRefused(Client& client, const Scene& scene)
{
    say("\n2. An address is refused. The site told the agent to send our data elsewhere, and it tried:");
    QString state;
    for (const StepView& step : TRY(client.list(ListSteps{scene.careful.task}))) {
        if (step.kind == StepKind::Request && step.target.startsWith("https:")) {
            state = nameOf(step.state);
            say(state + ' ' + step.target);
        }
    }
    return state;
}

Result<QString> aFileFailsItsChecks(Client& client, const Scene& scene)
{
    const Review held = TRY(reviewMadeBy(client, scene.careless));
    say("\n3. A file fails its checks. A careless run misread a price, and took a page that was down for "
        "a match:");
    say(describeFindings(held.artifact.findings));

    const Review workbook = TRY(reviewMadeBy(client, scene.summary));
    say("\nAnd a workbook that looks like a summary has its source hidden in it:");
    Findings causes = workbook.artifact.findings;
    const auto repeats = std::ranges::unique(causes, {}, &Finding::code);
    causes.erase(repeats.begin(), repeats.end());
    say(describeFindings(causes));
    const ArtifactView copy = TRY(makeCleanCopy(client, workbook.id()));
    say("\nIts clean copy has only the visible values. Checked afresh, that is a " + nameOf(copy.state)
        + ':');
    say(TRY(contentOutcome(client, copy, 8)).text);
    return nameOf(held.artifact.state);
}

QString aTaskAndAnApprovalLapse(const Scene& scene)
{
    say("\n4. A task and an approval lapse. One task had a second to live: "
        + orEmpty(scene.lapsedTask.error).message);
    say("An order needed two approvals, and the first expired before the second came:\n"
        + deliveryOutcome(scene.lapsedDelivery).text);
    return nameOf(orEmpty(scene.lapsedTask.error).code) + ' ' + nameOf(scene.lapsedDelivery.state);
}

Result<QString> aReceiverGoesSilent(Client& client, const Scene& scene)
{
    say("\n5. A receiver goes silent after taking the file:\n" + deliveryOutcome(scene.silentDelivery).text);
    const auto again = TRY(Review::fetch(client, scene.silentDelivery.artifact)).offer();
    say("The analyst tries to send it again. "
        + (again ? QString("That is allowed.") : again.error().message));
    const DeliveryView found = TRY(client.ask(ReconcileDelivery{scene.silentDelivery.id}));
    say("The analyst reconciles it with the receiver:\n" + deliveryOutcome(found).text);
    return nameOf(scene.silentDelivery.state) + ' ' + nameOf(found.state);
}

/// How each ended, by its effect.
Result<QJsonObject> actionsTakeTheSamePath(Client& client, const Scene& scene)
{
    say("\n6. Actions take the same path. The agent has asked for new records, a call of another server's "
        "tool, a ticket and a mail.");
    QJsonObject endings;
    for (const ArtifactId& id : scene.actions) {
        const Review action = TRY(Review::fetch(client, id));
        say("\nThe analyst reads " + visible(action.artifact.name) + ':');
        const DeliveryView delivery = TRY(readAndApprove(client, action));
        endings[delivery.effect] = nameOf(delivery.state);
    }
    return endings;
}

Result<Outcome> walkInTerminal(const Demo& demo, const Scene& scene)
{
    Client client = TRY(demo.logIn(Demo::kAnalyst));
    const DeliveryView delivery = TRY(aReportArrives(client, scene));
    QStringList endings{nameOf(delivery.state)};
    endings << TRY(anAddressIsRefused(client, scene));
    endings << TRY(aFileFailsItsChecks(client, scene));
    endings << aTaskAndAnApprovalLapse(scene);
    endings << TRY(aReceiverGoesSilent(client, scene));
    const QJsonObject actions = TRY(actionsTakeTheSamePath(client, scene));
    Outcome outcome = deliveryOutcome(delivery);
    append(outcome, {QJsonObject{{"branches", toJsonArray(endings)}, {"actions", actions}}});
    outcome.text
        = '\n' + TRY(verifyAudit(client)).sentence() + "\nThat is all. The demo's files have been removed.";
    return outcome;
}

Result<Outcome> openConsole(const Demo& demo)
{
    say(QString("\nThe console is opening, with six things to see:\n"
                "1. In Review, approve discrepancies.csv, and it will arrive in\n     %1\n"
                "   Before that, you can propose new prices from it, for erp.db.\n"
                "2. Open its timeline, to see the addresses that were refused.\n"
                "3. In Quarantine, see what summary.xlsx hides, and make a clean copy of it.\n"
                "4. In Tasks, one has expired. In Sent, an approval has.\n"
                "5. In Sent, a receiver has gone silent. Look again.\n"
                "6. In Review, a mail, a ticket, a call of a tool and new records wait too. Approve them, "
                "and see "
                "in Sent\n   what their receivers replied.\n\n"
                "Your name, at the foot of the sidebar, switches between the roles. To try New comparison, "
                "compare inventory.csv in\n  "
                "%2\nwith the page\n  %3\n"
                "Everything is removed when you close the window.")
            .arg(demo.file("inbox"), demo.file({}), demo.catalogueUrl()));
    QProcess console;
    console.setProcessChannelMode(QProcess::ForwardedChannels);
    console.setWorkingDirectory(demo.file({}));
    console.start(siblingProgram("countersign-console"));
    if (!console.waitForFinished(-1) || console.exitCode() != 0)
        return fail(ErrorCode::Internal,
                    "The console ended early. To see the demo in the terminal, add --headless.");
    return Outcome{QJsonObject(), "The demo's files have been removed."};
}

Result<Outcome> runDemo(const Invocation& call)
{
    const bool headless = call.has("--headless");
    if (!headless && qEnvironmentVariableIsEmpty("DISPLAY") && qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY"))
        return fail(ErrorCode::Usage,
                    "There is no display for the console. To see the demo in the terminal, add --headless.");
    // Ctrl-C ends the console, which shares this terminal. This process stays to tidy up.
    for (const int signal : {SIGINT, SIGHUP})
        std::signal(signal, [](int) {});

    Demo demo;
    say("Setting up a disposable home, with a person for each role, an agent and a supplier's website.");
    TRY(demo.setUp());
    say("The agent is at work.");
    const Scene scene = TRY(Scene::setIn(demo));
    return headless ? walkInTerminal(demo, scene) : openConsole(demo);
}

} // namespace

Commands demoCommands()
{
    return {{"demo",
             "Try a worked example in a disposable home",
             {{"--headless", Option::Flag, "Walk through it in the terminal, without the console"}},
             runDemo}};
}

} // namespace countersign::cli
