// Each command and MCP tool on a home of some size, and on one with ten times as much of everything.
// Run it as: tests/support/desktop.sh build/release/bin/growth-bench [FILES [PATTERN]]
// FILES is the larger home's. With a pattern, only the commands that match it are timed.
#include "Filling.h"
#include "Measure.h"
#include "client/Dial.h"
#include "keyring/KeyStore.h"
#include "operations/Administration.h"
#include "support/Installation.h"

#include <QCoreApplication>
#include <QJsonDocument>
#include <QProcess>
#include <QRegularExpression>

#include <cstdio>
#include <future>
#include <ranges>

using namespace countersign;
using namespace countersign::test;

namespace {

/// In the order in which they run. @NAME is one of `Subject::m_names`. One that begins with ! can be run only
/// once, and one that begins with mcp is a tool with its arguments.
constexpr const char* kCommands = R"(status
health
overview
search supplier
search nowhere
search @sent
queue
queue --search nowhere
quarantine
returned
show @waiting
show @busyFile
rows @waiting
changes @waiting
evidence @waiting --row 1
mark @waiting --accept 1
marks @waiting
task list
task list --search nowhere
task show @busy
task steps @busy
request list
request add --policy plain --url https://other.example/ --reason Needed
compare list
deliveries
deliveries @delivery
receipt @delivery
destination test plain out
policy list
policy show plain
policy history copy-0
policy check @edited
policy worksheet @edited
policy diff @edited
policy diff copy-0
policy try @edited --url https://other.example/
policy try @edited
!policy apply @edited
!policy rollback copy-0
person list
person show person-1
person name person-1 Zed
!person add newcomer --role analyst
!person key newcomer
!person remove newcomer
!agent add helper
agent list
!agent remove helper
tenant list
tenant set acme --cells 50
connector tools
connector changes
secret list
audit story @sent
audit list
audit list --person owner
audit export
audit export --search nowhere
audit witness
audit verify
run --policy plain @script
submit --policy plain @report
!approve @waiting --to out --digest @digest --wait
!hold @held --reason Evidence
!unhold @held --reason Done
!return @held --reason Formula
!reject @busyFile --reason Wrong
mcp list_policies {}
mcp list_tasks {}
!mcp start_task {"policy":"plain"}
mcp run_code {"task":"@task","code":"1+1"}
mcp write_file {"task":"@task","path":"outputs/report.csv","text":"item,value\nnut,3\n"}
mcp read_file {"task":"@task","path":"outputs/report.csv"}
mcp list_files {"task":"@task"}
!mcp submit_artifact {"task":"@task","path":"outputs/report.csv"}
!mcp remove_file {"task":"@task","path":"outputs/report.csv"}
mcp get_artifact {"artifact":"@sent"}
mcp list_artifacts {}
mcp list_artifacts {"state":"rejected"}
mcp list_artifacts {"task":"@busy"}
mcp request_address {"policy":"plain","url":"https://other.example/","reason":"Needed"}
!mcp end_task {"task":"@task"}
pause --dry-run
!pause --policy plain
pauses
!resume
!backup @backup
!stop
!status
!restore @backup)";

struct Timing {
    double milliseconds = 0;
    double othersWaited = 0;
};

/// As many addresses and kinds of file as `size` says. Another `edition` changes one in ten.
PolicyParts widePolicy(int size, int edition = 0)
{
    QString more = "[network]\nallow = [\n";
    for (int site = 0; site < size * 10; ++site)
        more += QString("'GET https://s%1.example/p%2/*',\n").arg(site).arg(site % 10 == 0 ? edition : 0);
    more += "]\n";
    for (int rule = 0; rule < size; ++rule)
        more += QString("[artifacts.kind-%1]\nfile = 'kind-%1-v%2*.csv'\ncolumns = [{ name = 'item' }]\n")
                    .arg(rule)
                    .arg(rule % 10 == 0 ? edition : 0);
    return {.execution = "shares = 'files'", .more = more};
}

/// A home, with a person at its command line and an agent at its MCP server.
class Subject {
public:
    explicit Subject(int files)
    {
        const KeyStore keys(m_site.home());
        Caller owner = m_site.as("owner");
        must(enrolPerson(owner, {"surveyor", "acme", {"analyst", "security", "admin", "operator"}}, keys,
                         KeyPlace::Keyring));
        must(keys.setDefaultPerson("surveyor"));
        fillPolicies(m_site, "plain", files / 1000, files / 100);
        m_site.apply(widePolicy(files / 500));
        makeModels(files);
        fillSent(m_site, m_names["delivery"], files * 85 / 100);
        fillQueue(m_site, m_names["waiting"], files / 10);
        fillQueue(m_site, m_names["held"], files / 20);
        fillTimeline(m_site, m_names["busy"], files / 5);
        fillSessions(m_site, m_names["busy"], files / 10);
        fillPeople(m_site, files / 100);
        fillLog(m_site, files);
        must(startExecutor(m_site.home()));
    }

    ~Subject()
    {
        m_server.closeWriteChannel();
        m_server.waitForFinished();
    }
    Q_DISABLE_COPY_MOVE(Subject)

    /// Meanwhile, and for a moment afterwards, another client keeps asking whether the executor is there.
    Timing time(QString line)
    {
        const QStringList names = m_names.keys();
        for (const QString& name : names | std::views::reverse) // A name may begin with another.
            line.replace('@' + name, m_names[name]);
        const std::stop_source stop;
        auto watching = std::async(std::launch::async, &Subject::longestWait, this, stop.get_token());
        const auto stopWatching = qScopeGuard([&] { stop.request_stop(); });
        if (line.startsWith("mcp ") && m_server.state() == QProcess::NotRunning)
            startServer();
        QElapsedTimer timer;
        timer.start();
        line.startsWith("mcp ") ? callTool(line) : runCommand(line);
        const double taken = millisecondsOf(timer);
        if (line == "status") // The first look at what may be erased follows a start.
            std::this_thread::sleep_for(500ms);
        stop.request_stop();
        return {taken, watching.get()};
    }

private:
    void makeModels(int files)
    {
        m_names["sent"] = m_site.artifact();
        m_names["delivery"] = m_site.deliver(m_names["sent"])["id"].toString();
        m_names["held"] = m_site.artifact("item,value\nbolt,=1+1\n");
        m_names["waiting"] = m_site.artifact("item,value\nnut,2\n");
        m_names["digest"] = Digest::of("item,value\nnut,2\n").hex();
        const QJsonObject busy = m_site.run(
            QString("for n in range(%1): open(f'outputs/kind-1-v0{n}.csv', 'w').write(f'item\\n{n}\\n')")
                .arg(files / 2000 + 1));
        m_names["busy"] = busy["task"].toString();
        m_names["busyFile"] = busy["artifacts"][0]["id"].toString();
        m_names["report"] = m_site.write("report.csv", kReport);
        m_names["script"]
            = m_site.write("script.py", "open('outputs/report.csv', 'w').write('item,value\\n')");
        m_names["backup"] = m_site.path("backups/first");
        // Under a name of its own, or applying it would have the whole queue checked again.
        Caller admin = m_site.as("admin");
        const auto edition = [&](int number) {
            return m_site.policyText(widePolicy(files / 500, number)).replace("\"plain\"", "\"wide\"");
        };
        must(applyPolicy(admin, edition(0)));
        m_names["edited"] = m_site.write("edited.toml", edition(1).toUtf8());
    }

    double longestWait(const std::stop_token& stop) const
    {
        double longest = 0;
        for (; !stop.stop_requested(); std::this_thread::sleep_for(10ms)) {
            QElapsedTimer timer;
            timer.start();
            if (Client::open(m_site.home(), IfStopped::Fail))
                longest = std::max(longest, millisecondsOf(timer));
        }
        return longest;
    }

    void start(QProcess& process, const QStringList& arguments, const QString& token = {}) const
    {
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("COUNTERSIGN_HOME", m_site.home().path());
        if (!token.isEmpty())
            environment.insert("COUNTERSIGN_TOKEN", token);
        process.setProcessEnvironment(environment);
        process.start(siblingProgram("countersign"), arguments);
    }

    void runCommand(const QString& line) const
    {
        const bool isAgents
            = line.startsWith("run ") || line.startsWith("submit ") || line.startsWith("request add");
        QProcess process;
        process.setStandardOutputFile(QProcess::nullDevice());
        start(process, line.split(' '), isAgents ? m_site.identity("agent").token : QString());
        process.closeWriteChannel();
        process.waitForFinished(-1);
        // A trial that says no has the status of a refusal, and nothing on standard error.
        if (const QByteArray error = process.readAllStandardError();
            process.exitCode() != 0 && !error.isEmpty())
            throw std::runtime_error(error.toStdString());
    }

    void startServer()
    {
        start(m_server, {"mcp"}, m_site.identity("agent").token);
        ask("initialize",
            R"({"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"bench","version":"1"}})");
    }

    QJsonValue ask(const QString& method, const QString& parameters)
    {
        m_server.write(
            QString(R"({"jsonrpc":"2.0","id":1,"method":"%1","params":%2})").arg(method, parameters).toUtf8()
            + '\n');
        while (!m_server.canReadLine() && m_server.waitForReadyRead(-1)) {
        }
        const QByteArray reply = m_server.readLine();
        const QJsonValue result = QJsonDocument::fromJson(reply)["result"];
        if (!result.isObject() || result["isError"].toBool())
            throw std::runtime_error(reply.toStdString());
        return result;
    }

    void callTool(const QString& line)
    {
        const QString tool = line.section(' ', 1, 1);
        const QJsonValue result
            = ask("tools/call", QString(R"({"name":"%1","arguments":%2})").arg(tool, line.section(' ', 2)));
        if (tool == "start_task")
            m_names["task"] = result["structuredContent"]["task"].toString();
    }

    Installation m_site;
    QMap<QString, QString> m_names;
    QProcess m_server;
};

/// The best of a few rounds, or one round if that is slow. The two take turns.
void compare(Subject& small, Subject& large, QString line)
{
    const bool isOnce = line.startsWith('!');
    line.remove(0, isOnce ? 1 : 0);
    Timing few = small.time(line);
    Timing many = large.time(line);
    for (int round = 0; round < 2 && !isOnce && many.milliseconds < 1000; ++round) {
        few = std::ranges::min(few, small.time(line), {}, &Timing::milliseconds);
        many = std::ranges::min(many, large.time(line), {}, &Timing::milliseconds);
    }
    std::printf("%-44.44s %8.0f %8.0f %6.1f %8.0f\n", qUtf8Printable(line), few.milliseconds,
                many.milliseconds, many.milliseconds / few.milliseconds, many.othersWaited);
}

} // namespace

int main(int argc, char** argv)
try {
    const QCoreApplication application(argc, argv);
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
    const int files = QCoreApplication::arguments().value(1, "100000").toInt();
    const QRegularExpression wanted(QCoreApplication::arguments().value(2));
    Subject small(files / 10);
    Subject large(files);
    std::printf("%-44s %8d %8d %6s %8s\n", "Milliseconds, with so many files:", files / 10, files, "ratio",
                "others");
    int status = EXIT_SUCCESS;
    for (const QString& line : QString(kCommands).split('\n').filter(wanted)) {
        try {
            compare(small, large, line);
        } catch (const std::runtime_error& error) {
            qCritical("%s: %s", qUtf8Printable(line), error.what());
            status = EXIT_FAILURE;
        }
    }
    return status;
} catch (const std::exception& error) {
    qCritical("%s", error.what());
    return EXIT_FAILURE;
}
