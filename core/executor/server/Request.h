#pragma once

#include "base/Codec.h"
#include "base/Frame.h"
#include "executor/Executor.h"
#include "protocol/Login.h"

#include <QJsonArray>

namespace countersign {

using Reply = Result<QJsonObject>;

/// Sends the one answer that a request gets.
struct Respond {
    std::function<void(const Result<Frame>&)> withBody;
    std::function<bool()> isAwaited = [] { return true; }; ///< False once the client has gone.

    void operator()(const Reply& reply) const
    {
        withBody(reply.map([](const QJsonObject& result) { return Frame{result}; }));
    }
};

/// What the executor knows of one connection.
struct Peer {
    QString origin; ///< Its network address. Empty on the local socket, where it is the home's owner.
    QString channel; ///< See `channelBinding`.
    QString challenge; ///< Good for one attempt to log in.
    QString principalId;
    QString credential;
    bool isSubscribed = false;
    bool isFollowing = false; ///< A person's console, which hears of changes without asking again.
    Uploads uploads; ///< For its next task.

    bool isRemote() const { return !origin.isEmpty(); }
    /// Nobody, before a login or once the key that it proved has been replaced.
    Principal principalIn(const CachedStore& store) const;
};

struct Request : Frame {
    Executor& executor;
    Peer& peer;
    Principal caller; ///< As they stand now, not as they stood at login.

    CachedStore& store() const { return executor.store; }
    /// As a request of core/api.
    template <class Typed>
    Result<Typed> as() const
    {
        QJsonObject fields = header;
        fields.remove("op");
        return decode<Typed>(fields);
    }
    /// The caller's tenants. The operator has them all, and the empty name for the installation itself.
    QStringList tenantsInView() const;
    /// Spends the connection's challenge.
    Result<LoginContext> takeLoginContext() const;

    /// Does `work` on a worker, and then serves the request again with `then`, which is given the result.
    /// Anything may have changed meanwhile, the caller's roles too, so `then` checks all that it relies on.
    /// It returns the answer, or `Result<>` if it sees to `respond` itself.
    template <class Work, class Then>
    Result<> after(Workers& workers, const Respond& respond, Work work, Then then) const
    {
        workers.run(caller.tenants().value(0), std::move(work),
                    [resume = resumption(respond), respond, then](const auto& result) {
                        resume([&](const Request& again) -> Result<> {
                            return answer(then(again, result), respond);
                        });
                    });
        return {};
    }

private:
    using Step = std::function<Result<>(const Request&)>;
    static Result<> answer(const Reply& reply, const Respond& respond) { return reply.map(respond); }
    static Result<> answer(const Result<>& outcome, const Respond&) { return outcome; }
    std::function<void(const Step&)> resumption(const Respond& respond) const;
};

/// A signed decision about a change, with the document that it describes.
struct SignedChange {
    Decision decision;
    QByteArray document;

    static Result<SignedChange> of(const Request& request, Action action);
    QJsonObject json() const;
    const QString& tenant() const { return decision.statement().tenant; }
    DecisionRecord record(Time now) const;

    /// Spends the decision in the same commit as the change.
    void commit(CachedStore& store, const QString& event, const QJsonObject& details,
                const Store::Change& change) const;
};

} // namespace countersign
