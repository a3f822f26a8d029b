#include "Format.h"
#include "Terminal.h"
#include "client/Administration.h"
#include "client/Signing.h"
#include "sandbox/BrowserCell.h"
#include "sandbox/CodeCell.h"
#include "sandbox/InspectorCell.h"
#include <future>

namespace countersign::cli {
namespace {

Result<Outcome> runInit(const Invocation& call)
{
    const QString tenant = call.value("--tenant");
    if (call.keyPlace() == KeyPlace::Keyring)
        say("Putting your key in the desktop's keyring, which may ask for its password.");
    const Identity first
        = TRY(initialiseHome(call.home(), call.keys(), tenant, call.value("--name"), call.keyPlace()));
    return Outcome{
        QJsonObject{{"home", call.home().path()}, {"tenant", tenant}, {"name", first.person}},
        QString(
            "Set up %1. %2 holds every role in %3.\nNext, write a policy: countersign policy starter --help")
            .arg(call.home().path(), first.person, tenant)};
}

Result<Outcome> runStatus(const Invocation& call)
{
    const QJsonObject status = TRY(TRY(Session::open(call.home(), IfStopped::Start)).call("status"));
    return Outcome{
        status,
        QString("The executor is running as process %1, in %2.%3")
                .arg(QString::number(status["pid"].toInteger()), status["home"].toString(),
                     status["initialised"].toBool() ? "" : "\nIt is not set up yet. Run: countersign init")
            + (status["paused"].toBool() ? "\nWork is paused. See: countersign pauses" : "")
            + (status["clock_doubted"].toBool() ? "\nThe clock has leapt ahead, so nothing expires from the "
                                                  "store. Once it is right, run: countersign clock reset"
                                                : "")};
}

Result<Outcome> runStop(const Invocation& call)
{
    const bool wasRunning = TRY(stopExecutor(call.home()));
    return Outcome{QJsonObject{{"stopped", wasRunning}},
                   wasRunning ? "The executor has stopped." : "The executor was not running."};
}

Result<Outcome> runClockReset(const Invocation& call)
{
    Session session = TRY(call.logIn());
    const QJsonObject reset = TRY(submitChange(session, Action::ResetClock, {}, "{}"));
    return Outcome{reset, "The executor's clock now reads " + reset["now"].toString() + '.'};
}

Result<> tryCodeCell(Isolation isolation)
{
    const CodeRun run{.scriptName = "probe.py",
                      .script = "print(6 * 7)",
                      .limits = {1min, kGiB, kMiB, 1},
                      .isolation = isolation};
    const CodeOutcome outcome = TRY(runCode(run, {}, {}));
    if (outcome.standardOutput != "42\n")
        return Failure(
            outcome.error.value_or(Error{ErrorCode::CellFailed, QString::fromUtf8(outcome.standardError)}));
    return {};
}

Result<> tryBrowserCell()
{
    std::promise<Result<Frame>> reply;
    BrowserCell browser(1min, 0, Isolation::Namespaces, {});
    browser.order({{{"action", "open"}, {"tab", 1}, {"url", "about:blank"}}},
                  [&](const Result<Frame>& frame) { reply.set_value(frame); });
    const Frame opened = TRY(reply.get_future().get());
    return opened.header.contains("problem") ? fail(ErrorCode::BrowserFailed, opened.text("problem"))
                                             : Result<>();
}

Result<> tryInspectorCell(const Home& home)
{
    const File table = TRY(File::inMemory("a,b\n1,2\n"));
    // A harmless table has findings only where a scanner has failed.
    const Inspection probe
        = TRY(TRY(InspectorCell::startWithScanners(home, {})).check({"probe.csv", &table}, {}));
    return probe.findings.empty() ? Result<>() : fail(ErrorCode::CellFailed, probe.findings.front().message);
}

Result<Outcome> runDoctor(const Invocation& call)
{
    Outcome outcome;
    QJsonArray checks;
    const auto report = [&](const QString& name, const Result<>& result) {
        const QString problem = result ? QString() : result.error().message;
        checks.append(QJsonObject{{"name", name}, {"ok", result.has_value()}, {"problem", problem}});
        outcome.text
            += result ? QString("ok      %1\n").arg(name) : QString("FAILED  %1: %2\n").arg(name, problem);
        if (!result)
            outcome.status = ExitStatus::Failed;
    };
    report("code cell", tryCodeCell(Isolation::Namespaces));
    if (checkAvailable(Isolation::Gvisor)) // Only some policies need it.
        report("code cell under gVisor", tryCodeCell(Isolation::Gvisor));
    report("browser cell", tryBrowserCell());
    report("inspector cell and scanners", tryInspectorCell(call.home()));
    if (call.keys().defaultPerson())
        report("key and executor", outcomeOf(call.logIn()));
    outcome.json = QJsonObject{{"checks", checks}};
    return outcome;
}

} // namespace

Commands setupCommands()
{
    return {{"init",
             "Make the home and its first person, who holds every role",
             {{"--tenant", Option::Required, "Your team or organisation", "T"},
              {"--name", Option::Required, "Your name, with no spaces", "N"},
              kKeyFileOption},
             runInit},
            {"doctor", "Start each kind of cell, and say what stands in the way", {}, runDoctor},
            {"status", "Show the executor, and start it if need be", {}, runStatus},
            {"stop", "Stop the executor. Running tasks fail; deliveries finish first", {}, runStop},
            {"clock", "The executor's clock"},
            {"clock reset",
             "Vouch for the system's clock, after it has leapt ahead or been corrected",
             {},
             runClockReset}};
}

} // namespace countersign::cli
