#pragma once

#include "base/Codec.h"
#include "base/Frame.h"
#include "base/States.h"
#include "base/Time.h"
#include "platform/Home.h"
#include "protocol/Login.h"
#include "protocol/Wire.h"

#include <QJsonArray>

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

/// A team's executor is never started by a client.
enum class IfStopped : std::uint8_t { Start, Fail };

/// A connection to a home's executor. Every call blocks, so the console makes them on worker threads.
class Client {
public:
    using Visit = std::function<Result<>(const QJsonObject&)>;

    /// An executor that is at work says so every second or two. One that is silent for this long is given up
    /// on.
    static constexpr Duration kLongestSilence = 20s;
    /// For the whole program: is told, once in each call, that the answer is slow in coming.
    static void onSlowAnswer(std::function<void()> tell);

    static Result<Client> open(const Home& home, IfStopped ifStopped, std::stop_token stop = {});
    /// Does not ask which version it is, so is good only for stopping it.
    static Result<Client> openAnyVersion(const Home& home, std::stop_token stop = {});
    static Result<Client> openAs(const Home& home, const Identity& identity,
                                 IfStopped ifStopped = IfStopped::Start, std::stop_token stop = {});

    /// A second connection, as the same caller.
    Result<Client> another() const;

    /// False once the executor has hung up, as when it was restarted, or a call was given up half way.
    bool isConnected();
    /// What ends the calls from now on.
    void stopWith(std::stop_token stop) { m_stop = std::move(stop); }
    /// One that belongs to no thread can be taken up by any.
    void moveToThread(QThread* thread) { m_wire.device().moveToThread(thread); }
    const Home& home() const { return m_home; }
    const LoginContext& context() const { return m_context; }

    Result<> logIn(const Identity& identity);
    const Identity& identity() const { return m_identity; }
    const QString& executorId() const { return m_context.executor; }
    /// The name, roles and grants of whoever logged in.
    const QJsonObject& profile() const { return m_profile; }

    Result<QJsonObject> call(const QString& op, QJsonObject arguments = {}, const QByteArray& body = {});
    /// For a request of core/api.
    template <class Request>
    Result<typename Request::Reply> ask(const Request& request, const QByteArray& body = {})
    {
        return decode<typename Request::Reply>(TRY(call(Request::kName, encodeObject(request), body)));
    }
    /// Asks again after each change, until the reply is `settled`.
    template <class Request, class Settled>
    Result<typename Request::Reply> askUntil(const Request& request, Settled settled)
    {
        TRY(call("subscribe"));
        for (;;) {
            if (auto reply = ask(request); !reply || settled(*reply))
                return reply;
            TRY(awaitChange());
        }
    }
    /// The same as `call`, for an answer that has bytes too.
    Result<Frame> exchange(const QString& op, QJsonObject arguments, const QByteArray& body = {});
    /// Visits the items of a list, page by page.
    Result<> forEach(const QString& op, const Visit& visit, QJsonObject arguments = {});
    /// The same, until the visitor returns false.
    Result<> forEachWhile(const QString& op, const std::function<Result<bool>(const QJsonObject&)>& visit,
                          QJsonObject arguments = {});
    Result<QJsonArray> list(const QString& op, const QJsonObject& arguments = {});

    /// Returns once something has changed in the caller's tenants. Needs a `subscribe` call first. Unless
    /// that asked to `follow`, it needs some call between one wait and the next, and the kind is always the
    /// widest.
    Result<ChangeKind> awaitChange();
    /// Makes the same call after each change, until its answer is `settled`.
    Result<QJsonObject> callUntil(const QString& op, const QJsonObject& arguments,
                                  const std::function<bool(const QJsonObject&)>& settled);

private:
    Client(Home home, Wire wire, std::stop_token stop);
    /// Gives nothing after that much silence.
    Result<std::optional<Frame>> receive(Duration patience);

    Home m_home;
    Wire m_wire;
    std::stop_token m_stop;
    FrameDecoder m_decoder;
    LoginContext m_context;
    Identity m_identity;
    QJsonObject m_profile;
    std::optional<ChangeKind> m_change; ///< The widest that was announced during a call.
    bool m_awaitsAnswer = false;
    std::optional<Error> m_dismissal; ///< Why the executor hung up, if it said.
};

/// The tenants in which a profile has a role, each once.
QStringList tenantsOf(const QJsonObject& profile);

/// Ends a home's executor and waits until it has let go of the home. Says whether one was running.
Result<bool> stopExecutor(const Home& home);

} // namespace countersign
