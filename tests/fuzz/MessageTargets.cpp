// What people, agents and other programs send.

#include "agents/agentcore/Signature.h"
#include "agents/mcp/HttpChecks.h"
#include "agents/mcp/StdioTransport.h"
#include "backup/Manifest.h"
#include "backup/RecoveryKey.h"
#include "base/Json.h"
#include "decision/Envelope.h"
#include "delivery/BucketError.h"
#include "fuzz/Targets.h"
#include "http/Proxy.h"
#include "operations/Invitations.h"
#include "platform/File.h"
#include "policy/PolicyDiff.h"
#include "policy/PolicyText.h"
#include "secrets/SecretParts.h"
#include "support/Suite.h"

#include <QDir>
#include <QJsonDocument>

namespace countersign::test {
namespace {

QByteArrayList framesIn(const QByteArray& bytes, qsizetype pieceBytes)
{
    FrameDecoder decoder;
    QByteArrayList frames;
    for (qsizetype at = 0; at < bytes.size(); at += pieceBytes) {
        decoder.add(bytes.mid(at, pieceBytes));
        for (auto frame = decoder.next(); !frame || *frame; frame = decoder.next()) {
            if (!frame)
                return frames << "refused";
            frames << frame->value_or(Frame()).encode();
        }
    }
    return frames;
}

void fuzzFrames(const QByteArray& bytes)
{
    insist(framesIn(bytes, 3) == framesIn(bytes, bytes.size()));
}

QByteArrayList frameSeeds()
{
    return {Frame{{{"op", "hello"}, {"list", QJsonArray{1, 2.5, true}}}, "body"}.encode() + Frame().encode()};
}

const SigningKey& fixedKey()
{
    static const SigningKey key = must(SigningKey::fromSeed(QByteArray(32, 'k')));
    return key;
}

QByteArrayList statementSeeds()
{
    QByteArrayList seeds;
    for (const Action action : {Action::Approve, Action::Return, Action::Pause}) {
        Statement statement{
            .subjectName = "report.csv", .id = "dec-1", .action = action, .signer = "analyst-1"};
        if (action == Action::Return)
            statement.comments = {{0, 1, "row 2", "Why?"}};
        seeds << statement.serialize();
        if (action == Action::Approve) {
            statement.further = {{"summary.md"}, {"ü.png"}};
            seeds << statement.serialize();
        }
    }
    return seeds;
}

void fuzzEnvelope(const QByteArray& bytes)
{
    if (const auto statement = Statement::parse(bytes))
        insist(Statement::parse(statement->serialize()) == *statement);
    const auto envelope = Envelope::parse(bytes);
    if (!envelope)
        return;
    insist(Envelope::parse(envelope->serialize()).map(&Envelope::serialize) == envelope->serialize());
    if (const auto opened = envelope->open(fixedKey().publicKey()))
        insist(statementSeeds().contains(opened->serialize()));
}

QByteArrayList envelopeSeeds()
{
    QByteArrayList seeds = statementSeeds();
    for (const QByteArray& statement : statementSeeds())
        seeds << Envelope::sign(statement, fixedKey()).serialize();
    return seeds;
}

QByteArrayList policySeeds()
{
    QByteArrayList seeds;
    for (const char* folder : {"resources/starters", "resources/demo"}) {
        for (const QFileInfo& file : QDir(sourcePath(folder)).entryInfoList({"*.toml"}))
            seeds << must(readSmallFile(file.filePath(), kMiB));
    }
    return seeds;
}

void fuzzPolicy(const QByteArray& bytes)
{
    static const Policy other = must(Policy::parse(resourceFile("starters/supplier-discrepancy.toml")));
    const QString text = QString::fromUtf8(bytes);
    const auto policy = Policy::parse(text);
    insist(policy.has_value() == Policy::problemsIn(text).empty());
    if (policy) {
        gapsOf(*policy);
        diffPolicies(other, *policy);
        diffPolicies(*policy, other);
        insist(diffPolicies(*policy, *policy).empty());
    }
    const auto written = PolicyText::of(text);
    if (!written)
        return;
    const QStringList path{"execution", "timeout"};
    for (const QJsonValue& wanted : {QJsonValue("7m"), QJsonValue(QJsonValue::Undefined)}) {
        if (const auto edited = written->with(path, wanted))
            insist(edited->value(path) == wanted);
    }
}

/// Two rules, an address and a link, each on a line.
void fuzzAddresses(const QByteArray& bytes)
{
    const QStringList lines = QString::fromUtf8(bytes).split('\n');
    const auto wide = UrlRule::parse(lines.value(0));
    const auto narrow = UrlRule::parse(lines.value(1));
    const auto url = Url::parse(lines.value(2));
    if (wide)
        insist(UrlRule::parse(wide->text()) == *wide && wide->covers(*wide));
    if (url) {
        insist(Url::parse(url->text()) == *url);
        std::ignore = url->resolved(lines.value(3));
    }
    if (wide && narrow && url && wide->covers(*narrow) && narrow->allows("GET", *url))
        insist(wide->allows("GET", *url));
    if (const auto invitation = Invitation::parse(lines.value(0)))
        insist(Invitation::parse(invitation->text()).map(&Invitation::text) == invitation->text());
}

QByteArrayList addressSeeds()
{
    return {"GET https://*.shop.example/*\nGET "
            "https://a.shop.example/x/*?q=*\nhttps://a.shop.example/x/%7Ey?q=1#f\n../z",
            "GET http://[::1]:80/a*b\nHEAD "
            "http://127.0.0.1:8080/\nhttp://bücher.example./ä/./b\n//other.example/?x",
            Invitation{{"team.example", 7431, Digest::of(QByteArray())}, "analyst-1", QString(32, 'a')}
                .text()
                .toUtf8()};
}

/// A whole HTTP request. The secret is one that nothing was signed with.
void fuzzSignature(const QByteArray& bytes)
{
    static const Time now = must(parseTime("2030-01-31T09:30:00.000Z"));
    const qsizetype end = bytes.indexOf("\r\n\r\n") + 4;
    auto request = serving::Request::parseHead(bytes.left(end));
    if (!request)
        return;
    request->body = bytes.mid(end);
    request->parameter("sessionId");
    if (const auto signature = agentcore::Signature::of(*request, "agent", now))
        insist(!signature->region().isEmpty() && !signature->verify(*request, "secret"));
}

QByteArrayList signatureSeeds()
{
    return {
        "POST /code-interpreters/x/tools/invoke?sessionId=a%20b&c HTTP/1.1\r\nHost: "
        "localhost\r\nContent-Length: 2\r\n"
        "X-Amz-Date: 20300131T093000Z\r\nAuthorization: AWS4-HMAC-SHA256 Credential=agent/20300131/eu-west-1/"
        "bedrock-agentcore/aws4_request, SignedHeaders=host;x-amz-date, Signature="
        + QByteArray(64, '0') + "\r\n\r\n{}"};
}

/// No executor can start in that home, so a tool's arguments are checked and it goes no further.
void fuzzMcp(const QByteArray& bytes)
{
    AgentLine line(Home("/dev/null/home"), "cs_" + QString(64, '0'));
    mcp::StdioTransport server(line, [](const QByteArray& said) {
        insist(said.indexOf('\n') == said.size() - 1 && !QJsonDocument::fromJson(said).isNull());
    });
    for (const QByteArray& text : bytes.split('\n'))
        server.take({text, text.startsWith(' ')});
    server.finish();
}

QByteArrayList mcpSeeds()
{
    return {
        R"({"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18"}}
{"jsonrpc":"2.0","id":"two","method":"tools/list"}
 {"jsonrpc":"2.0","id":3,"method":"ping"})",
        R"({"jsonrpc":"2.0","id":4,"method":"tools/call","params":{"name":"run_code","arguments":{"task":"t","cod":"1"},"_meta":{"progressToken":1}}}
{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":4}})",
        R"({"jsonrpc":"2.0","id":5,"method":"subscriptions/listen","params":{"notifications":{"resourceSubscriptions":["countersign://artifacts/art-1"]},"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}}
{"jsonrpc":"2.0","id":6,"method":"resources/subscribe","params":{"uri":"countersign://artifacts"}})"};
}

/// A whole HTTP request.
void fuzzMcpOverHttp(const QByteArray& bytes)
{
    const qsizetype end = bytes.indexOf("\r\n\r\n") + 4;
    const auto request = serving::Request::parseHead(bytes.left(end));
    if (!request)
        return;
    if (mcp::checkHead(*request, mcp::Scheme::Http, "cs_token"))
        insist(request->headers.value("authorization").contains("cs_token"));
    const auto message = mcp::Message::parse(bytes.mid(end));
    if (message && mcp::isStateless(*request, *message) && mcp::checkMirroredHeaders(*request, *message))
        insist(request->headers.value("mcp-method") == message->method.toUtf8());
}

QByteArrayList mcpOverHttpSeeds()
{
    return {
        "POST /mcp HTTP/1.1\r\nHost: [::1]:8732\r\nOrigin: http://[::1]:8732\r\nAuthorization: Bearer "
        "cs_token\r\n"
        "Accept: application/json, text/event-stream;q=0.9\r\nContent-Type: application/json\r\n"
        "MCP-Protocol-Version: 2026-07-28\r\nMcp-Method: tools/call\r\nMcp-Name: =?base64?YnJvd3Nl?=\r\n\r\n"
        R"({"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"browse","_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28"}}})"};
}

void fuzzBackup(const QByteArray& bytes)
{
    if (const auto key = recovery_key::fromText(bytes))
        insist(must(recovery_key::fromText(recovery_key::toText(*key))).publicKey() == key->publicKey());
    if (const auto manifest = BackupManifest::parse(bytes)) {
        std::ignore = manifest->openWith(fixedKey());
        insist(encode(must(decode<BackupManifest>(encode(*manifest)))) == encode(*manifest));
    }
}

QByteArrayList backupSeeds()
{
    const PublicKey key = fixedKey().publicKey();
    const BackupManifest manifest{
        2, {}, {}, {{"owner", key.fingerprint(), key.seal("key"), QJsonObject{{"version", 1}}}}};
    return {recovery_key::toText(fixedKey()), compactJson(encode(manifest).toObject()),
            R"({"format":1,"files":{"a":"b"},"damaged":[]})"};
}

void fuzzSecret(const QByteArray& bytes)
{
    const QByteArrayList parts = partsOfSecret(bytes);
    insist(parts.front() == bytes);
    for (const QByteArray& part : parts.sliced(1))
        insist(part.size() >= kShortestSecretBytes && part.size() < bytes.size());
}

QByteArrayList secretSeeds()
{
    return {"Basic dXNlcjpwYXNzd29yZDE=", "user:password1:token123",
            R"(https://u:password@h/?token="value123")"};
}

void fuzzProxy(const QByteArray& bytes)
{
    if (const auto proxy = Proxy::parse(QString::fromUtf8(bytes)))
        insist(proxy->address && !proxy->carries(must(Url::parse("http://[fe80::1]/"))));
}

QByteArrayList proxySeeds()
{
    return {"address = 'http://proxy.example:3128'\nuser = 'a'\npassword = 'b'\nresolves_names = true\n"
            "direct = ['erp', '*.corp.example', '10.0.0.0/8', 'fd00::1']"};
}

void fuzzBucketError(const QByteArray& bytes)
{
    const QString words = BucketError::in(bytes.mid(9), bytes.left(9)).describe({});
    insist(words.size() < 256
           && std::ranges::all_of(words, [](QChar c) { return c >= ' ' && c <= 'z' && c != '<'; }));
}

QByteArrayList bucketErrorSeeds()
{
    return {"eu-west-1<Error><Code>PermanentRedirect</Code><Region>eu-west-2</Region></Error>"};
}

} // namespace

std::vector<FuzzTarget> messageTargets()
{
    return {{"frame", fuzzFrames, frameSeeds},
            {"envelope", fuzzEnvelope, envelopeSeeds},
            {"policy", fuzzPolicy, policySeeds},
            {"url", fuzzAddresses, addressSeeds},
            {"sigv4", fuzzSignature, signatureSeeds},
            {"mcp", fuzzMcp, mcpSeeds},
            {"backup", fuzzBackup, backupSeeds},
            {"secret", fuzzSecret, secretSeeds},
            {"proxy", fuzzProxy, proxySeeds},
            {"bucket", fuzzBucketError, bucketErrorSeeds},
            {"mcp-http", fuzzMcpOverHttp, mcpOverHttpSeeds}};
}

} // namespace countersign::test
