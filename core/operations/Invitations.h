#pragma once

#include "client/Executors.h"
#include "operations/Administration.h"

namespace countersign {

/// The one line that a newcomer is given. It is a secret until it has been used.
struct Invitation {
    static constexpr Duration kUsualLife = 72h;

    TeamAddress address;
    QString person;
    QString secret;

    /// Whatever a mail program has wrapped it in, or broken it with, is ignored.
    static Result<Invitation> parse(const QString& text);
    QString text() const;
};

/// With no roles, it is for a person who has lost their key. The answer's `invitation` is the line.
Result<QJsonObject> invite(Client& client, const Enrolment& enrolment, Duration life);
/// On the executor's own machine: for the first person, or for an operator who has lost their key.
Result<QJsonObject> inviteOperator(Client& client, const QString& name, const QString& tenant);
Result<QJsonObject> withdrawInvitation(Client& client, const QString& name);

/// Makes a key here and enrols it. `keys` are those of `executors.homeFor(invitation.address)`.
Result<Identity> joinTeam(const Executors& executors, const Invitation& invitation, const KeyStore& keys,
                          KeyPlace place, const std::stop_token& stop = {});
/// For one whom the team knows already, by a key that is in their own home or in `keys`.
Result<Identity> returnToTeam(const Executors& executors, const Home& team, const QString& person,
                              const KeyStore& keys, const std::stop_token& stop = {});

} // namespace countersign
