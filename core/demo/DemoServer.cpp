#include "demo/DemoServer.h"

namespace countersign {

DemoServer::~DemoServer()
{
    m_process.closeWriteChannel();
    m_process.waitForFinished();
}

Result<> DemoServer::start(const QString& script)
{
    m_process.start("/usr/bin/python3", {"-I", script});
    while (!m_process.canReadLine()) {
        if (!m_process.waitForReadyRead())
            return fail(ErrorCode::Internal,
                        "One of the demo's servers did not start. They need python3-openpyxl. "
                            + m_process.readAllStandardError());
    }
    m_ports = QString::fromLatin1(m_process.readLine().trimmed()).split(' ');
    return {};
}

} // namespace countersign
