#pragma once

#include "base/Frame.h"
#include "base/Home.h"
#include "crypto/Keys.h"

#include <QJsonArray>
#include <QLocalSocket>

#include <functional>
#include <memory>
#include <stop_token>

namespace countersign {

/// Who a client acts as: a person with their key, or an agent with its token.
struct Identity {
    QString person;
    std::optional<SigningKey> key;
    QString token;
};

enum class IfStopped : std::uint8_t { Start, Fail };

/// A connection to a home's executor. Every call blocks, so the console makes them on worker threads.
class Session {
public:
    using Visit = std::function<Result<>(const QJsonObject&)>;

    static Result<Session> open(const Home& home, IfStopped ifStopped, std::stop_token stop = {});
    static Result<Session> openAs(const Home& home, const Identity& identity,
                                  IfStopped ifStopped = IfStopped::Start, std::stop_token stop = {});

    /// A second connection, as the same caller.
    Result<Session> another() const;

    /// False once the executor has hung up, as when it was restarted.
    bool isConnected() const;

    Result<> logIn(const Identity& identity);
    const Identity& identity() const { return m_identity; }
    const QString& executorId() const { return m_executorId; }
    /// The name, roles and grants of whoever logged in.
    const QJsonObject& profile() const { return m_profile; }

    Result<QJsonObject> call(const QString& op, QJsonObject arguments = {}, const QByteArray& body = {});
    /// The same, for an answer that has bytes too.
    Result<Frame> exchange(const QString& op, QJsonObject arguments, const QByteArray& body = {});
    /// Visits the items of a list, page by page.
    Result<> forEach(const QString& op, const Visit& visit, QJsonObject arguments = {});
    /// The same, until the visitor returns false.
    Result<> forEachWhile(const QString& op, const std::function<Result<bool>(const QJsonObject&)>& visit,
                          QJsonObject arguments = {});
    Result<QJsonArray> list(const QString& op, const QJsonObject& arguments = {});

    /// Returns once something has changed in the caller's tenants. Needs a `subscribe` call first.
    Result<> awaitChange();
    /// Makes the same call after each change, until its answer is `settled`.
    Result<QJsonObject> callUntil(const QString& op, const QJsonObject& arguments,
                                  const std::function<bool(const QJsonObject&)>& settled);

private:
    Session(Home home, std::stop_token stop);
    bool connect();
    Result<Frame> receive();

    Home m_home;
    std::unique_ptr<QLocalSocket> m_socket;
    std::stop_token m_stop;
    FrameDecoder m_decoder;
    QString m_executorId;
    QString m_challenge;
    Identity m_identity;
    QJsonObject m_profile;
    bool m_hasChanged = false;
};

/// The tenants in which a profile has a role, each once.
QStringList tenantsOf(const QJsonObject& profile);

/// Ends a home's executor and waits until it has let go of the home. Says whether one was running.
Result<bool> stopExecutor(const Home& home);

} // namespace countersign
