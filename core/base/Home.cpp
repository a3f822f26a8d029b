#include "base/Home.h"

#include <QCoreApplication>
#include <QDir>

namespace countersign {

Home::Home(const QString& path)
    : m_path(QDir::cleanPath(QDir(path).absolutePath()))
{
}

Home Home::fromEnvironment()
{
    const QString chosen = qEnvironmentVariable("COUNTERSIGN_HOME");
    return Home(chosen.isEmpty() ? QDir::homePath() + "/.local/state/countersign" : chosen);
}

QString siblingProgram(const QString& name)
{
    return QCoreApplication::applicationDirPath() + '/' + name;
}

} // namespace countersign
