#include "Format.h"
#include "Terminal.h"
#include "base/Json.h"
#include "client/Audit.h"
#include "client/Review.h"
#include "demo/Demo.h"

#include <QProcess>

#include <csignal>

namespace countersign::cli {
namespace {

Result<Outcome> walkInTerminal(const QString& cleanId, const QString& heldId)
{
    const Invocation analyst({{"--as", {Demo::kAnalyst}}});
    Session session = TRY(analyst.logIn());
    const Review held = TRY(Review::fetch(session, heldId));
    say("\n3. The careless report is " + held.artifact["state"].toString() + ", so nobody can approve it:");
    say(describeFindings(held.findings));

    const Review clean = TRY(Review::fetch(session, cleanId));

    say("\n4. The analyst reads the other:");
    say(TRY(tablesOutcome(session, clean.artifact, 8)).text);

    const Offer offer = TRY(clean.offer());
    say("\n5. The analyst signs this sentence:\n" + clean.sentence(offer, offer.maxValidity));
    const QJsonObject accepted
        = TRY(relayApproval(session, TRY(clean.approval(session, offer, offer.maxValidity, "Demo"))));
    Outcome outcome = deliveryOutcome(TRY(awaitDelivery(session, accepted["id"].toString())));
    say("\n6. The executor checks the signature, delivers the file and reads it back:\n" + outcome.text);
    outcome.text = "\n7. " + TRY(verifyAudit(session)).sentence()
                   + "\nThat is all. The demo's files have been removed.";
    return outcome;
}

Result<Outcome> openConsole(const Demo& demo)
{
    say(QString("\nThe console is opening. Approve the clean report, and it will arrive in\n  %1\n"
                "\"Acting as\" switches between the roles. For the New task form, the script and its inputs "
                "are in\n  %2\n"
                "Everything is removed when you close the window.")
            .arg(demo.file("inbox"), demo.file({})));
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
    say("1. Setting up a disposable home, with a person for each role, an agent and a policy.");
    TRY(demo.setUp());
    say("2. The agent compares supplier prices in a cell, twice: once carelessly, once with care.");
    const QJsonObject careless = TRY(demo.runComparison(Demo::Care::Careless));
    const QJsonObject careful = TRY(demo.runComparison(Demo::Care::Careful));
    if (!headless)
        return openConsole(demo);
    return walkInTerminal(careful["artifacts"][0]["id"].toString(),
                          careless["artifacts"][0]["id"].toString());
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
