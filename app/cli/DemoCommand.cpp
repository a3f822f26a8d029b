#include "Content.h"
#include "Format.h"
#include "Terminal.h"
#include "base/Json.h"
#include "client/Audit.h"
#include "client/Review.h"
#include "demo/Demo.h"

#include <QProcess>

#include "base/Text.h"
#include <csignal>

namespace countersign::cli {
namespace {

Result<> walkThroughCleanCopy(Session& session, const QString& workbookId)
{
    const Review workbook = TRY(Review::fetch(session, workbookId));
    say("\n7. The workbook looks like a summary, but has its source hidden in it:");
    Findings causes = workbook.findings;
    const auto repeats = std::ranges::unique(causes, {}, &Finding::code);
    causes.erase(repeats.begin(), repeats.end());
    say(describeFindings(causes));
    say('\n' + TRY(contentOutcome(session, workbook.artifact, 3)).text);
    const QJsonObject copy = TRY(makeCleanCopy(session, workbookId));
    say("\n8. A clean copy has only its visible values. Checked afresh, it is a " + copy["state"].toString()
        + ':');
    say(TRY(contentOutcome(session, copy, 8)).text);
    return {};
}

Result<Outcome> walkInTerminal(const QString& cleanId, const QString& heldId, const QString& workbookId)
{
    const Invocation analyst({{"--as", {Demo::kAnalyst}}});
    Session session = TRY(analyst.logIn());
    const Review held = TRY(Review::fetch(session, heldId));
    say("\n3. The careless report is " + held.artifact["state"].toString() + ", so nobody can approve it:");
    say(describeFindings(held.findings));

    const Review clean = TRY(Review::fetch(session, cleanId));

    say("\n4. The analyst reads the other:");
    say(TRY(contentOutcome(session, clean.artifact, 8)).text);

    const Offer offer = TRY(clean.offer());
    say("\n5. The analyst signs this sentence:\n" + clean.sentence(offer, offer.maxValidity));
    const QJsonObject accepted
        = TRY(relayApproval(session, TRY(clean.approval(session, offer, offer.maxValidity, "Demo"))));
    Outcome outcome = deliveryOutcome(TRY(awaitDelivery(session, accepted["id"].toString())));
    say("\n6. The executor checks the signature, delivers the file and reads it back:\n" + outcome.text);
    TRY(walkThroughCleanCopy(session, workbookId));
    outcome.text = "\n9. " + TRY(verifyAudit(session)).sentence()
                   + "\nThat is all. The demo's files have been removed.";
    return outcome;
}

Result<Outcome> openConsole(const Demo& demo)
{
    say(QString("\nThe console is opening. Approve the clean report, and it will arrive in\n  %1\n"
                "In Tasks, step through what the agent did on the site, and what was refused.\n"
                "In Quarantine, see what summary.xlsx hides, and make a clean copy of it.\n"
                "\"Acting as\" switches between the roles. To try New task, compare inventory.csv in\n  "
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
    say("1. Setting up a disposable home, with a person for each role, an agent, three policies and a "
        "supplier's website.");
    TRY(demo.setUp());
    say("2. The agent checks our prices on that site, twice: once carelessly, once with care. It also sums "
        "up confidential costs in a workbook.");
    const QJsonObject summary = TRY(demo.runSummary());
    const QJsonObject careless = TRY(demo.runComparison(Demo::Care::Careless));
    const QJsonObject careful = TRY(demo.runComparison(Demo::Care::Careful));
    say(visibleLines(careful["stdout"].toString().trimmed()));
    if (!headless)
        return openConsole(demo);
    return walkInTerminal(careful["artifacts"][0]["id"].toString(), careless["artifacts"][0]["id"].toString(),
                          summary["artifacts"][0]["id"].toString());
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
