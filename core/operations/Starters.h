#pragma once

#include <QStringList>

namespace countersign {

/// Where the console offers to deliver, under the user's home folder.
constexpr const char* kUsualInbox = "Countersign deliveries";

enum class Approver : std::uint8_t { SomeoneElse, RequesterToo };

/// What a starter policy needs to know before it can be applied.
struct StarterChoices {
    QString tenant;
    QStringList requesters;
    QString folder;
    Approver approver = Approver::SomeoneElse;
    QStringList inputFolders; ///< Where agents may name its inputs by their paths.
};

QStringList starterNames();
/// Whether `StarterChoices::folder` matters to it.
bool deliversToFolder(const QString& starter);
/// Whether it can be applied as it is. The others name a site or a server that only their user can know.
bool isReadyToUse(const QString& starter);
/// A starter's text, comments and all, with the choices filled in.
QString starterPolicy(const QString& name, const StarterChoices& choices);
/// The same for a policy that is written as the starters are.
QString withChoices(const QString& policy, const StarterChoices& choices);

} // namespace countersign
