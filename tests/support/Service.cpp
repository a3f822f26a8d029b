#include "support/Service.h"

#include "platform/File.h"
#include "support/Suite.h"

#include <QJsonDocument>

#include <stdexcept>

namespace countersign::test {

Service::Service(const QString& script, const QString& argument)
{
    m_process.setWorkingDirectory(m_folder.path());
    const QString path = sourcePath("tests/support/" + script);
    if (script.endsWith(".py"))
        m_process.start("/usr/bin/python3", {"-I", path, argument});
    else
        m_process.start("node", {path, argument});
    while (!m_process.canReadLine()) {
        if (!m_process.waitForReadyRead(120'000))
            throw std::runtime_error("It did not start. " + m_process.readAllStandardError().toStdString());
    }
    m_port = m_process.readLine().trimmed().toUShort();
}

Service::~Service()
{
    m_process.closeWriteChannel();
    m_process.waitForFinished();
}

void Service::set(const QString& name, const QByteArray& value) const
{
    must(writePrivateFile(file(name), value));
}

std::vector<QJsonObject> Service::records(const QString& name) const
{
    QByteArrayList lines = readSmallFile(file(name), kGiB).value_or(QByteArray()).split('\n');
    lines.removeLast(); // It is empty, or still being written.
    std::vector<QJsonObject> all;
    for (const QByteArray& line : std::as_const(lines))
        all.push_back(QJsonDocument::fromJson(line).object());
    return all;
}

} // namespace countersign::test
