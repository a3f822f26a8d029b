#pragma once

#include "base/Enum.h"

#include <QJsonObject>
#include <QProcess>
#include <QTemporaryDir>

namespace countersign::test {

/// How a server takes a mail or a call. Only the first two leave it undone.
enum class Manner : std::uint8_t {
    Refuse,
    Busy,
    Well,
    Crash,
    HangUp,
    Silent,
    Malformed,
    Oversized,
    Slow,
    Endless
};
constexpr auto namesOf(Manner)
{
    return std::array{"refuse", "busy",      "well",      "crash", "hangup",
                      "silent", "malformed", "oversized", "slow",  "endless"};
}

/// A real server on loopback, started by one of the scripts here in a folder of its own. It ends with this.
class Service {
public:
    /// Of PostgreSQL's user "erp", and of SeaweedFS's key "TESTKEY".
    static constexpr const char* kSecret = "test/secret+key";

    Service(const QString& script, const QString& argument);
    ~Service();
    Q_DISABLE_COPY_MOVE(Service)

    quint16 port() const { return m_port; }
    QString pair() const { return "127.0.0.1:" + QString::number(m_port); }

protected:
    QString file(const QString& name) const { return m_folder.filePath(name); }
    /// Writes a file that the script takes a setting from.
    void set(const QString& name, const QByteArray& value) const;
    /// Those that the script has added to a file, one to a line.
    std::vector<QJsonObject> records(const QString& name) const;

private:
    QTemporaryDir m_folder;
    QProcess m_process;
    quint16 m_port = 0;
};

} // namespace countersign::test
