#include "control/BackupDialogs.h"

#include "base/Tr.h"
#include "client/Operations.h"
#include "common/PathField.h"
#include "common/RequestDialog.h"

#include <QDateTime>

namespace countersign::ui {

namespace {

using FolderWork = std::function<Result<QJsonObject>(Session&, const QString&)>;

WorkDialog* askForFolder(RequestDialog* dialog, const QString& label, const FolderWork& work)
{
    auto* folder = new PathField(PathField::Kind::Folder, "folder", Tr::tr("the folder"), {});
    dialog->addRow(label, folder);
    dialog->ask([=]() -> Result<RequestDialog::Work> {
        if (folder->path().isEmpty())
            return fail(ErrorCode::Usage, Tr::tr("Choose a folder."));
        return [work, path = folder->path()](Session& session) { return work(session, path); };
    });
    return dialog;
}

} // namespace

WorkDialog* askToBackUp(Link& link, QWidget* parent)
{
    return askForFolder(
        new RequestDialog(link, parent, Tr::tr("Back up"), Tr::tr("Sign and back up"),
                          Tr::tr("A copy of the whole home goes into a new folder, named for the time. Work "
                                 "goes on meanwhile.")),
        Tr::tr("Put it in"), [](Session& session, const QString& path) {
            return backUpTo(session,
                            path + QDateTime::currentDateTime().toString("'/countersign-'yyyyMMdd-HHmmss"));
        });
}

WorkDialog* askToRestore(Link& link, QWidget* parent)
{
    return askForFolder(
        new RequestDialog(
            link, parent, Tr::tr("Restore"), Tr::tr("Stop and restore"),
            Tr::tr("The executor stops, and the home goes back to a backup. Every unspent approval "
                   "becomes void, and every unsettled "
                   "delivery uncertain. The present home is moved aside, not deleted.")),
        Tr::tr("Backup"), [home = link.home()](const Session& session, const QString& path) {
            return restoreFrom(home, path, &session);
        });
}

} // namespace countersign::ui
