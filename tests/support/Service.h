#pragma once

#include <QProcess>
#include <QTemporaryDir>

namespace countersign::test {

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

private:
    QTemporaryDir m_folder;
    QProcess m_process;
    quint16 m_port = 0;
};

} // namespace countersign::test
