#include "agents/MailDraft.h"
#include "agents/serving/HttpMessages.h"
#include "support/Suite.h"

namespace countersign::test {

/// The parts of the agents' servers that need no executor.
class ServingTest : public QObject {
    Q_OBJECT

private slots:
    void onlyAWebSocketIsAnUpgrade()
    {
        const auto isUpgrade = [](const QByteArray& protocol) {
            return must(serving::Request::parseHead(
                            "GET / HTTP/1.1\r\nConnection: Upgrade\r\nUpgrade: " + protocol + "\r\n\r\n"))
                .isUpgrade;
        };
        QVERIFY(isUpgrade("WebSocket"));
        QVERIFY(!isUpgrade("h2c"));
    }

    void anAttachedTextSaysThatItIsUtf8OnlyIfItIs()
    {
        const auto mailWith = [](const QByteArray& content) {
            return must(MailDraft{.sender = "a@acme.example", .attachments = {{"a.csv", content}}}.toMime());
        };
        QVERIFY(mailWith("Größe").contains("Content-Type: text/csv; charset=utf-8\r\n"));
        QVERIFY(mailWith("Gr\xF6\xDF").contains("Content-Type: text/csv\r\n"));
    }
};

const bool kServingSuite = registerSuite<ServingTest>();

} // namespace countersign::test

#include "ServingTest.moc"
