#include "demo/Demo.h"

#include "operations/Administration.h"
#include "operations/Backups.h"
#include "operations/Starters.h"
#include "operations/Tasks.h"
#include "platform/File.h"

#include <QRegularExpression>
#include <QUrl>

namespace countersign {
namespace {

constexpr const char* kTenant = "demo";
constexpr const char* kAgent = "pricing-agent";
constexpr const char* kPolicy = "supplier-discrepancy";
constexpr const char* kSummaryPolicy = "confidential-summary";
constexpr qsizetype kPassphraseBytes = 16;

} // namespace

Demo::~Demo()
{
    if (m_folder.isValid())
        std::ignore = stopExecutor(home());
}

Result<> Demo::setUp()
{
    if (!m_folder.isValid())
        return fail(ErrorCode::Storage, "Cannot make a folder for the demo: " + m_folder.errorString());
    TRY(makePrivateFolder(file("inbox")));
    for (const QString& name : QDir(":/demo").entryList())
        TRY(writePrivateFile(file(name), resourceFile("demo/" + name)));

    TRY(m_supplier.start(file("supplier_site.py")));
    if (QProcess::execute("/usr/bin/python3", {"-I", file("make_erp.py")}) != 0)
        return fail(ErrorCode::Internal, "The demo's database could not be made.");
    // Throwaway keys stay out of the person's own keyring.
    TRY(writePrivateFile(file("passphrase"), randomBytes(kPassphraseBytes).toHex()));
    qputenv("COUNTERSIGN_PASSPHRASE_FILE", QFile::encodeName(file("passphrase")));
    qputenv("COUNTERSIGN_HOME", QFile::encodeName(home().path()));
    qputenv("XDG_STATE_HOME", QFile::encodeName(file("state")));
    qunsetenv("COUNTERSIGN_TOKEN");
    qunsetenv("COUNTERSIGN_EXECUTOR");

    const KeyStore keys(home());
    m_owner = TRY(initialiseHome(home(), keys, kTenant, "owner", KeyPlace::PassphraseFile));
    Client client = TRY(Client::openAs(home(), m_owner));
    for (const char* role : {kAnalyst, "security", "admin", "support"})
        TRY(enrolPerson(client, {role, kTenant, {role}}, keys, KeyPlace::PassphraseFile));
    TRY(saveRecoveryKey(client, file("recovery.txt")));
    TRY(keys.setDefaultPerson(kAnalyst));
    m_agent.token = TRY(submitChange(client, kTenant, AddAgent{kAgent})).token;
    for (const QString& text :
         {QString(policyText(kPolicy) + filledIn("changes.toml")), policyText(kSummaryPolicy),
          policyText("price-comparison"), filledIn("orders.toml"), filledIn("spend-pack.toml")})
        TRY(applyPolicy(client, text));
    return {};
}

QString Demo::policyText(const QString& starter) const
{
    static const QRegularExpression allowLine("^allow = .*$", QRegularExpression::MultilineOption);
    return starterPolicy(starter, {kTenant, {kAgent, "owner", "admin", kAnalyst}, file("inbox")})
        .replace(
            allowLine,
            QString("allow = [\"GET %1*\"]\nprivate = [\"%2\"]").arg(catalogueUrl(), m_supplier.address()));
}

QString Demo::filledIn(const QString& resource) const
{
    return QString::fromUtf8(resourceFile("demo/" + resource))
        .replace("@SUPPLIER@", m_supplier.address())
        .replace("@OFFICE@", m_office.address())
        .replace("@MAIL@", m_office.address(1))
        .replace("@PATH@", QUrl::toPercentEncoding(m_folder.path(), "/"));
}

Result<Client> Demo::logIn(const QString& person) const
{
    return Client::openAs(home(), TRY(unlockIdentity(KeyStore(home()), person)));
}

Result<TaskView> Demo::runToItsEnd(const TaskRequest& request) const
{
    Client client = TRY(Client::openAs(home(), m_agent));
    return awaitTask(client, TRY(startTask(client, request)));
}

Result<TaskView> Demo::runComparison(Care care) const
{
    return run(
        {.policy = kPolicy,
         .scriptPath = file("check_prices.py"),
         .inputPaths = {{"inventory", file("inventory.csv")}},
         .parameters = {{"catalogue", catalogueUrl()}, {"careless", care == Care::Careless ? "yes" : "no"}},
         .title
         = care == Care::Careless ? "Example Fasteners, a hurried check" : "Example Fasteners, week 12"});
}

Result<TaskView> Demo::runSummary() const
{
    return run({.policy = kSummaryPolicy,
                .scriptPath = file("summarise.py"),
                .inputPaths = {{"costs", file("costs.csv")}},
                .title = "Costs by category"});
}

Result<TaskView> Demo::runSpendPack() const
{
    return run(
        {.policy = "spend-pack", .scriptPath = file("spend_pack.py"), .title = "Quarterly spend pack"});
}

Result<std::vector<ArtifactId>> Demo::runFollowUp()
{
    TRY(m_office.start(file("office.py")));
    Client owner = TRY(Client::openAs(home(), m_owner));
    TRY(applyPolicy(owner, filledIn("follow-up.toml")));
    TaskView task = TRY(run({.policy = "follow-up",
                             .scriptPath = file("follow_up.py"),
                             .title = "Following up Example Fasteners"}));
    std::ranges::sort(task.artifacts, {}, &ArtifactView::name);
    Client analyst = TRY(logIn(kAnalyst));
    std::vector<ArtifactId> actions;
    for (const ArtifactView& made : task.artifacts) {
        const Review review = TRY(Review::fetch(analyst, made.id));
        const Proposal bothProducts{.rows = {1, 2}};
        actions.push_back(review.changeSets.empty() ? made.id
                                                    : TRY(proposeChanges(analyst, review, bothProducts)).id);
    }
    return actions;
}

Result<TaskView> Demo::run(const TaskRequest& request) const
{
    TaskView task = TRY(runToItsEnd(request));
    if (task.state != TaskState::Succeeded)
        return fail(ErrorCode::CellFailed,
                    "The demo's task failed. " + orEmpty(task.error).message + task.standardError);
    return task;
}

Result<Review> reviewMadeBy(Client& client, const TaskView& task)
{
    if (task.artifacts.empty())
        return fail(ErrorCode::CellFailed, "The demo's task made no file.");
    return Review::fetch(client, task.artifacts.front().id);
}

} // namespace countersign
