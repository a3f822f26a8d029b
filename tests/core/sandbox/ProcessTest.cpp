#include "sandbox/Process.h"

#include "support/Suite.h"

namespace countersign::test {

class ProcessTest : public QObject {
    Q_OBJECT

private slots:
    void aChildThatHasNotAskedToDieWithItEndsToo()
    {
        SocketPair stream = must(socketPair());
        UnprivilegedProcess process;
        must(process.start({{"/bin/sh", "-c", "/bin/sleep 60 & echo forked; wait"}}, stream.theirs,
                           stream.theirs));
        stream.theirs = File();
        QByteArray said;
        QTRY_COMPARE(said.append(takeWaitingBytes(stream.ours)), "forked\n");

        process.end();
        char byte = 0;
        // The stream ends once nobody has the other end.
        QTRY_COMPARE(::recv(stream.ours.descriptor(), &byte, 1, MSG_DONTWAIT), 0);
    }
};

const bool kProcessSuite = registerSuite<ProcessTest>();

} // namespace countersign::test

#include "ProcessTest.moc"
