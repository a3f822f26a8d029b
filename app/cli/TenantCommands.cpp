#include "Format.h"
#include "base/Units.h"
#include "client/Signing.h"
#include "operations/Administration.h"

#include <QDir>

namespace countersign::cli {
namespace {

template <class Change>
Result<Outcome> runTenantChange(const Invocation& call)
{
    Change change;
    if (call.has("--cells"))
        change.maxCells = TRY(call.count("--cells", 0));
    if (call.has("--storage"))
        change.maxBytes = call.value("--storage") == "0" ? 0 : TRY(parseSize(call.value("--storage")));
    if (call.has("--folder") || (!change.maxCells && !change.maxBytes)) {
        QStringList& folders = change.folders.emplace();
        for (const QString& folder : call.values("--folder"))
            folders.append(call.home().remote() ? folder : QDir(folder).absolutePath());
    }
    Client client = TRY(call.logIn());
    const TenantView tenant = TRY(submitChange(client, call.value("NAME"), change));
    const QString folders = tenant.folders.join(", ");
    QStringList lines{QString("The policies of %1 may use %2.")
                          .arg(call.value("NAME"), !folders.isEmpty() ? folders
                                                   : call.home().isTeams()
                                                       ? "no folder"
                                                       : "any folder outside Countersign's home")};
    if (change.folders && !folders.isEmpty())
        lines << "That replaces the earlier list, so a source or destination anywhere else no longer works.";
    if (const QStringList broken = orEmpty(tenant.brokenPolicies); !broken.isEmpty())
        lines << QString("That breaks these policies: %1.").arg(broken.join(", "));
    if (const qint64 cells = tenant.maxCells; cells > 0)
        lines << QString("It may run %1 at once.").arg(counted(cells, "cell"));
    if (const qint64 bytes = tenant.maxBytes; bytes > 0)
        lines << QString("It may store %1.").arg(describeSize(bytes));
    return Outcome{encode(tenant), lines.join(' ')};
}

Result<Outcome> listTenants(const Invocation& call)
{
    return listOutcome(TRY(TRY(call.logIn()).list(ListTenants())), "There are no tenants.", &TenantView::name,
                       &TenantView::folders, &TenantView::maxCells, &TenantView::maxBytes);
}

} // namespace

Commands tenantCommands()
{
    constexpr Option kFolder{"--folder", Option::Repeated,
                             "Confine its policies' sources and destinations to this", "DIR"};
    constexpr Option kCells{"--cells", Option::Optional, "How many it may run at once. 0 is the usual quota",
                            "N"};
    constexpr Option kStorage{"--storage", Option::Optional,
                              "How much it may store, such as 20GB. 0 is the usual quota", "SIZE"};
    return {{"tenant", "Teams that share this executor but nothing else"},
            {"tenant add",
             "Add a tenant",
             {kNameArgument, kFolder, kCells, kStorage},
             runTenantChange<AddTenant>},
            {"tenant set",
             "Replace a tenant's granted folders, or change its quotas",
             {kNameArgument, kFolder, kCells, kStorage},
             runTenantChange<SetTenant>},
            {"tenant list", "List tenants, with their folders and quotas", {}, listTenants}};
}

} // namespace countersign::cli
