#include "CellObstacles.h"
#include "Format.h"
#include "base/Ids.h"
#include "findings/ScanFiles.h"
#include "keyring/Keychain.h"
#include "sandbox/BackEnds.h"
#include "sandbox/BrowserCell.h"
#include "sandbox/Cluster.h"
#include "sandbox/CodeCell.h"
#include "sandbox/InspectorCell.h"
#include "sandbox/ScanFolder.h"

#include <QFileInfo>

#include <unistd.h>

#include <future>

namespace countersign::cli {

namespace {

struct Diagnosis {
    QString name;
    Result<> outcome;
    QString remedy; ///< Shown only if it failed.
    bool isNeeded = true;
};

Result<> tryCodeCell(const CellSite& site, const QByteArray& script)
{
    const CodeRun run{.scriptName = "probe.py",
                      .script = script + "\nprint(6 * 7)",
                      .limits = {1min, kGiB, kMiB, 16},
                      .site = site};
    const CodeOutcome outcome = TRY(runCode(run, {}, {}));
    if (outcome.standardOutput != "42\n")
        return Failure(outcome.error.value_or(Error{
            ErrorCode::CellFailed, QString::fromUtf8(outcome.standardError.trimmed()).section('\n', -1)}));
    return {};
}

Result<> tryBrowserCell()
{
    std::promise<Result<Frame>> reply;
    BrowserCell browser(1min, 0, {}, {});
    browser.order({{{"action", "open"}, {"tab", 1}, {"url", "about:blank"}}},
                  [&](const Result<Frame>& frame) { reply.set_value(frame); });
    const Frame opened = TRY(reply.get_future().get());
    return opened.header.contains("problem") ? fail(ErrorCode::BrowserFailed, opened.text("problem"))
                                             : Result<>();
}

Result<> tryOfficeCell()
{
    Converter office = TRY(Converter::start(Converter::Program::Office, {}));
    return outcomeOf(office.convert(TRY(File::inMemory("{\\rtf1 probe}")), {"rtf"}));
}

Result<Inspection> tryInspectorCell(const Home& home)
{
    const File table = TRY(File::inMemory("a,b\n1,2\n"));
    // A harmless table has findings only where a scanner has failed.
    Inspection probe = TRY(TRY(InspectorCell::startWithScanners(home, {})).check({"probe.csv", &table}, {}));
    if (!probe.findings.empty())
        return fail(ErrorCode::CellFailed, probe.findings.front().message);
    return probe;
}

Result<> tryKeyring()
{
    const QString entry = newId("doctor");
    TRY(keychain::write(entry, "probe", {}));
    return keychain::remove(entry, {});
}

std::vector<Diagnosis> diagnoseCells(const Home& home)
{
    const Result<> first = tryCodeCell({}, {});
    const bool cellsStart = first.has_value();
    std::vector<Diagnosis> all{
        {"code cell", first, cellsStart ? QString() : remedyForCells(first.error().message)}};
    const auto add
        = [&](const QString& name, const Result<>& outcome, const QString& remedy, bool isNeeded = true) {
              all.push_back({name, outcome, cellsStart ? remedy : "Mend the code cell first.", isNeeded});
          };
    add("pandas and openpyxl in a cell", tryCodeCell({}, "import pandas, openpyxl"),
        "Run: sudo apt install python3-pandas python3-openpyxl");
    if (checkAvailable({Isolation::Gvisor})) // Only some policies need it.
        add("code cell under gVisor", tryCodeCell({Isolation::Gvisor}, {}),
            "Run: sudo apt install --reinstall runsc. Until it works, policies that ask for gVisor run "
            "nothing.");
    add("browser cell", tryBrowserCell(),
        "Install Chromium or Chrome again, or set COUNTERSIGN_BROWSER to one that works. Until then, no task "
        "can browse, and no web page can be drawn.");
    add("LibreOffice in a cell", tryOfficeCell(),
        "Run: sudo apt install libreoffice-calc libreoffice-impress libreoffice-writer. Until then, "
        "documents and slides are quarantined.");
    const auto inspected = tryInspectorCell(home);
    add("inspector cell and scanners", outcomeOf(inspected),
        QFileInfo(siblingProgram("countersign-inspector")).isExecutable()
            ? "Mend or remove the rules that it names, in " + scanFolderOf(home) + '.'
            : "Install Countersign again: countersign-inspector belongs beside this program.");
    if (!inspected)
        return all;
    const bool hasClamAv = QFileInfo(kClamScanPath).isExecutable();
    add("ClamAV",
        inspected->checks.contains("malware.clamav")
            ? Result<>()
            : fail(ErrorCode::CellUnavailable,
                   QString("It %1, so only YARA scans files.")
                       .arg(hasClamAv ? "has no signatures" : "is not installed")),
        hasClamAv ? "Run: sudo freshclam" : "Run: sudo apt install clamav clamav-freshclam", false);
    return all;
}

/// Each image, in each place where the executor could be asked to run it.
std::vector<Diagnosis> diagnoseImages(const Home& home)
{
    const auto settings = ClusterSettings::of(home);
    if (!settings)
        return {{"cluster", Failure(settings.error()),
                 "Mend that file. Until then, the executor will not start."}};
    const auto cluster
        = settings->has_value() ? std::make_shared<Cluster>(orEmpty(*settings), newId("doctor")) : nullptr;
    std::vector<Diagnosis> all;
    const auto add = [&](const QString& name, Isolation isolation, const QString& image,
                         const QString& remedy, bool isNeeded = true) {
        all.push_back({name, siteFor(home, cluster, isolation, image).and_then([](const CellSite& site) {
                           return tryCodeCell(site, {});
                       }),
                       remedy, isNeeded});
    };
    QStringList images = cluster ? QStringList{cluster->settings().image} : QStringList();
    for (const ImageFacts& image : imagesIn(home))
        images << image.name;
    images.removeDuplicates();
    const QString inCluster = "See that cells.yaml is applied, and that the image is in the repository. "
                              "docs/cluster.md has the steps.";
    for (const QString& image : std::as_const(images))
        add(QString(cluster ? "image %1 in a Pod" : "image %1").arg(image), Isolation::Namespaces, image,
            cluster ? inCluster : "Build it again.");
    for (const Isolation isolation : {Isolation::Gvisor, Isolation::Microvm}) {
        if (cluster && cluster->checkOffers(isolation))
            add("a Pod for " + nameOf(isolation), isolation, {},
                "See that its runtime class exists, and allows user namespaces.");
    }
    if (!cluster && !images.isEmpty())
        add("virtual machine", Isolation::Microvm, images.front(),
            "Until it works, policies that ask for microvm run nothing.", false);
    return all;
}

Result<> tryExecutor(const Home& home)
{
    const HealthView health = TRY(TRY(Client::open(home, IfStopped::Start)).ask(GetHealth()));
    return health.healthy ? Result<>()
                          : fail(ErrorCode::Unreachable, describeAilments(health.problems).join(' '));
}

std::vector<Diagnosis> diagnose(const Invocation& call)
{
    std::vector<Diagnosis> all = diagnoseCells(call.executors().own());
    if (!call.home().remote())
        std::ranges::move(diagnoseImages(call.home()), std::back_inserter(all));
    for (Diagnosis& each : all) // A team's cells run on its executor's machine.
        each.isNeeded = each.isNeeded && !call.home().remote();

    const KeyStore& keys = call.keys();
    const auto person = keys.defaultPerson();
    const bool usesKeyring = person && keys.placeOf(*person) == KeyPlace::Keyring;
    const bool isService = call.home().isTeams() && !call.home().remote();
    if (usesKeyring || (!KeyStore::hasPassphraseFile() && !isService))
        all.push_back({"keyring", tryKeyring(),
                       "Run: sudo apt install gnome-keyring libsecret-1-0, and log in to the desktop again. "
                       "Where there is no desktop, keep keys in files, with --key-file.",
                       usesKeyring});
    if (const auto settings = isService ? checkServiceSettings() : std::nullopt)
        all.push_back({"service's settings", *settings, remedyForService()});
    if (!person && !call.home().isTeams())
        return all;
    all.push_back(
        {"executor", tryExecutor(call.home()),
         call.home().remote()
             ? "Check your network, and ask the operator to run countersign doctor on the executor's machine."
         : isService ? "If it will not start, journalctl -u countersignd or countersignd --detach says why."
                     : "See " + call.home().file("executor.log")});
    if (person && all.back().outcome
        && (usesKeyring || KeyStore::hasPassphraseFile() || ::isatty(STDIN_FILENO)))
        all.push_back({"key and login", outcomeOf(call.logIn()),
                       "If the key is lost, an administrator can replace it: countersign person key, or "
                       "person invite --lost-key"});
    return all;
}

Result<Outcome> runDoctor(const Invocation& call)
{
    Outcome outcome;
    DoctorReport report;
    QStringList lines;
    for (const auto& [name, result, remedy, isNeeded] : diagnose(call)) {
        const QString problem = result ? QString() : result.error().message;
        report.checks.push_back({name, result.has_value(), isNeeded, problem, result ? QString() : remedy});
        lines << (result ? "ok      " + name
                         : QString("%1  %2: %3\n%4")
                               .arg(isNeeded ? "FAILED" : "absent", name, problem, remedy)
                               .replace('\n', "\n        "));
        if (!result && isNeeded)
            outcome.status = ExitStatus::Failed;
    }
    if (call.home().remote())
        lines << "These cells and scanners are this machine's. To try the team's, run this on its executor's "
                 "machine.";
    outcome.json = encode(report);
    outcome.text = lines.join('\n');
    return outcome;
}

} // namespace

Commands doctorCommands()
{
    return {{"doctor",
             "Try the cells, the browser, the scanners and the keyring, and say how to mend what fails",
             {},
             runDoctor}};
}

} // namespace countersign::cli
