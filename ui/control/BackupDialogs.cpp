#include "control/BackupDialogs.h"

#include "base/Tr.h"
#include "operations/Backups.h"
#include "widgets/PathField.h"
#include "widgets/RequestDialog.h"

#include <QDateTime>

namespace countersign::ui {

namespace {

using FolderWork = std::function<Result<Done>(Client&, const QString&)>;

Result<QString> chosenFolder(const PathField* field)
{
    return field->path().isEmpty() ? fail(ErrorCode::Usage, Tr::tr("Choose a folder."))
                                   : Result<QString>(field->path());
}

WorkDialog* askForFolder(RequestDialog* dialog, const QString& label, const FolderWork& work)
{
    auto* folder = new PathField(PathField::Kind::Folder, "folder", Tr::tr("the folder"), {});
    dialog->addRow(label, folder);
    dialog->ask([=]() -> Result<RequestDialog::Work> {
        const QString path = TRY(chosenFolder(folder));
        return [work, path](Client& client) { return work(client, path); };
    });
    return dialog;
}

} // namespace

void askToBackUp(Link& link, QWidget* parent, const std::function<void(const QString&, Tone)>& tell)
{
    askForFolder(
        new RequestDialog(link, parent, Tr::tr("Back up"), Tr::tr("Sign and back up"),
                          Tr::tr("A sealed copy of all that Countersign keeps goes into a new folder, named "
                                 "for the time. Work "
                                 "goes on meanwhile.")),
        Tr::tr("Put it in"), [tell](Client& client, const QString& path) -> Result<Done> {
            const auto made = TRY(backUpTo(
                client, path + QDateTime::currentDateTime().toString("'/countersign-'yyyyMMdd-HHmmss")));
            return Done{.then = [=] {
                tell(made.sentence,
                     made.damaged.isEmpty() && made.recoveryKeySaved ? Tone::Good : Tone::Warning);
            }};
        });
}

WorkDialog* askToRestore(Link& link, QWidget* parent)
{
    auto* dialog = new RequestDialog(
        link, parent, Tr::tr("Restore"), Tr::tr("Stop and restore"),
        Tr::tr("Countersign stops, and its files go back to a backup. Later decisions stay in force, and "
               "every unspent approval becomes void. What is here now is moved aside, not deleted."));
    dialog->markAsGrave();
    auto* folder = new PathField(PathField::Kind::Folder, "folder", Tr::tr("the folder"), {});
    auto* key = new PathField(PathField::Kind::File, "recoveryKey", Tr::tr("the recovery key"),
                              Tr::tr("Only if your own key does not open it"));
    dialog->addRow(Tr::tr("Backup"), folder);
    dialog->addRow(Tr::tr("Recovery key"), key);
    dialog->ask([=, home = link.home()]() -> Result<RequestDialog::Work> {
        const QString path = TRY(chosenFolder(folder));
        return [home, path, keyFile = key->path()](const Client& client) {
            return restoreFrom(home, path, {keyFile, &client}).map([](const auto& restored) {
                return Done{restored.sentence};
            });
        };
    });
    return dialog;
}

WorkDialog* askToSaveRecoveryKey(Link& link, QWidget* parent)
{
    return askForFolder(
        new RequestDialog(
            link, parent, Tr::tr("Save the recovery key"), Tr::tr("Sign and save"),
            Tr::tr(
                "It opens every backup when no operator's key is at hand. Keep it off this machine, as on a "
                "USB stick or in a password manager, and apart from the backups.")),
        Tr::tr("Put it in"), [](Client& client, const QString& path) {
            return saveRecoveryKey(client, path
                                               + QDateTime::currentDateTime().toString(
                                                   "'/countersign-recovery-'yyyyMMdd-HHmmss'.txt'"))
                .map([](const SavedKey& saved) { return Done{saved.sentence}; });
        });
}

} // namespace countersign::ui
