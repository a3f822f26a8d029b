#include "platform/Home.h"

#include <QCoreApplication>
#include <QDir>

namespace countersign {

Home::Home(const QString& path, std::optional<Remote> remote)
    : m_path(QDir::cleanPath(QDir(path).absolutePath()))
    , m_remote(std::move(remote))
{
}

Home Home::fromEnvironment()
{
    const QString chosen = qEnvironmentVariable("COUNTERSIGN_HOME");
    return Home(chosen.isEmpty() ? QDir::homePath() + "/.local/state/countersign" : chosen);
}

bool Home::isTeams() const
{
    const QFileInfo settings(teamSettingsFile());
    return m_remote || settings.exists() || settings.isSymLink();
}

QString siblingProgram(const QString& name)
{
    return QCoreApplication::applicationDirPath() + '/' + name;
}

} // namespace countersign
