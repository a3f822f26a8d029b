#pragma once

#include "base/Codec.h"
#include "http/Headers.h"
#include "outbound/Delivery.h"
#include "policy/OAuthGrant.h"

namespace countersign {

// What the executor can ask of countersign-outbound. Each job is a frame, and so is its reply.

/// What a path turned out to be.
struct PathFacts {
    QString resolved; ///< With the links followed, in as much of it as exists.
    bool exists = false;
    bool isFolder = false;
    bool isInCopyOfHome = false; ///< A plain backup, or a home that a restore moved aside.
    qint64 size = 0;
    QString identity; ///< The same for every name that one file has.
    QStringList present; ///< Those of the names that were asked after that are in use there.
};
DESCRIBE(PathFacts, resolved, exists, isFolder, isInCopyOfHome, size, identity, present)

struct JobDone {};
DESCRIBE(JobDone)

struct LookAtPath {
    static constexpr const char* kName = "path.look";
    using Reply = PathFacts;
    QString path;
    QStringList names;
};
DESCRIBE(LookAtPath, path, names)

/// The facts are of the file that was opened, so a link that is swapped in meanwhile gains nothing.
struct OpenFile {
    static constexpr const char* kName = "file.open";
    using Reply = PathFacts;
    QString path;
};
DESCRIBE(OpenFile, path)

/// The reply's body is the next chunk of that file, and is empty at its end.
struct ReadChunk {
    static constexpr const char* kName = "file.read";
    using Reply = JobDone;
};
DESCRIBE(ReadChunk)

/// A new, private folder. It is removed again unless KeepFolder follows.
struct MakeFolder {
    static constexpr const char* kName = "folder.make";
    using Reply = JobDone;
    QString path;
};
DESCRIBE(MakeFolder, path)

/// Adds the frame's body to a file in that folder. The file before it is made durable first.
struct AppendToFile {
    static constexpr const char* kName = "folder.append";
    using Reply = JobDone;
    QString name;
};
DESCRIBE(AppendToFile, name)

struct KeepFolder {
    static constexpr const char* kName = "folder.keep";
    using Reply = JobDone;
};
DESCRIBE(KeepFolder)

constexpr auto namesOf(DestinationKind)
{
    return std::array{"folder", "web", "s3", "sqlite", "postgres", "mail", "tool"};
}

constexpr auto namesOf(DeliveryOutcome)
{
    return std::array{"unsent", "refused", "name_taken", "outdated", "uncertain", "accepted", "verified"};
}

DESCRIBE_SOME(EffectRule, name, to, kind, path, timeout, web, tools)
DESCRIBE(ToolTerms, reads, writes)
DESCRIBE_SOME(ChangedColumn, name, before, type)
DESCRIBE_SOME(ChangeRule, table, key, columns, mayInsert)
DESCRIBE(Proxy, address, user, password, direct, resolvesNames)
DESCRIBE(DeliveryRequest, address, effect, artifact, name, mediaType, digest, size, secret, authorities,
         proxy, changeRule, changes, files, mediaTypes, login, json, replyFields)
DESCRIBE(DeliveryResult, outcome, detail, reply, replyFields, wantsNewToken)

/// Sends the files that the process was started with, once the executor's gate has agreed.
struct SendDelivery {
    static constexpr const char* kName = "delivery.send";
    using Reply = DeliveryResult;
    DeliveryRequest request;
};
DESCRIBE(SendDelivery, request)

struct LookForDelivery {
    static constexpr const char* kName = "delivery.look";
    using Reply = DeliveryResult;
    DeliveryRequest request;
};
DESCRIBE(LookForDelivery, request)

struct TestDestination {
    static constexpr const char* kName = "destination.test";
    using Reply = QString;
    DeliveryRequest request;
};
DESCRIBE(TestDestination, request)

// These are for the server at a request's address. One that will not have the secret gives `login.failed`.

struct ListServerTools {
    static constexpr const char* kName = "tools.list";
    using Reply = std::vector<ToolDefinition>;
    DeliveryRequest request;
};
DESCRIBE(ListServerTools, request)

/// The body of its frame is the tool's result, and then what a proof can read of that.
struct ToolAnswer {
    qint64 resultBytes = 0;
    bool isError = false;
    bool isJson = false; ///< The second part.
};
DESCRIBE(ToolAnswer, resultBytes, isError, isJson)

/// Calls a tool that only reads. The frame's body is its arguments. The process keeps its MCP session.
struct ReadByTool {
    static constexpr const char* kName = "tools.read";
    using Reply = ToolAnswer;
    DeliveryRequest request;
    QString tool;
};
DESCRIBE(ReadByTool, request, tool)

struct FindSignIn {
    static constexpr const char* kName = "oauth.find";
    using Reply = SignInOffer;
    DeliveryRequest request;
    QString redirect;
    QString clientId;
};
DESCRIBE(FindSignIn, request, redirect, clientId)

struct IssuedTokens {
    QString accessToken;
    QString refreshToken; ///< Empty if the last one stays good.
    Duration life{};
};
DESCRIBE(IssuedTokens, accessToken, refreshToken, life)

/// At the grant's token endpoint: for a code if there is one, and otherwise by the grant itself.
struct RequestTokens {
    static constexpr const char* kName = "oauth.tokens";
    using Reply = IssuedTokens;
    DeliveryRequest request;
    OAuthGrant grant;
    std::optional<SignInCode> answer;
};
DESCRIBE(RequestTokens, request, grant, answer)

/// One HTTP exchange for a task, by a route that the executor has checked. The frame's body is the request's.
/// The answer comes as it arrives: an AnswerHead as the first progress that has one, and then its body,
/// decoded, in the bodies of later progress and of the reply.
struct FetchUrl {
    static constexpr const char* kName = "web.fetch";
    using Reply = JobDone;
    QString method;
    QString url;
    QString name; ///< Its host, unless that is an IP address.
    qint64 port = 0;
    Headers headers;
    QStringList pinned; ///< This and the next two are a Route's.
    Proxy proxy;
    QStringList proxyAddresses;
    QString authorities;
    bool readsCookies = false;
};
DESCRIBE(FetchUrl, method, url, name, port, headers, pinned, proxy, proxyAddresses, authorities, readsCookies)

/// What a Set-Cookie header asks for. Whether it may is still open.
struct OfferedCookie {
    QByteArray line; ///< As the server wrote it.
    QByteArray name;
    QByteArray value;
    QString domain;
    QString path;
    std::optional<qint64> expiresMs; ///< Since 1970.
    bool isSecure = false;
    bool isHttpOnly = false;
};
DESCRIBE(OfferedCookie, line, name, value, domain, path, expiresMs, isSecure, isHttpOnly)

struct AnswerHead {
    qint64 status = 0;
    Headers headers;
    std::vector<OfferedCookie> cookies; ///< If the job was to read them.
};
DESCRIBE(AnswerHead, status, headers, cookies)

/// Posts the frame's body, which is JSON, to a team's webhook.
struct PostNotice {
    static constexpr const char* kName = "webhook.post";
    static constexpr std::chrono::seconds kTimeout{15};
    using Reply = JobDone;
    QString url;
    Proxy proxy; ///< It has no address if the server is dialled directly.
    QString authorities;
};
DESCRIBE(PostNotice, url, proxy, authorities)

} // namespace countersign
