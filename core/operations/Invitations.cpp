#include "operations/Invitations.h"

#include "base/Ids.h"
#include "base/Limits.h"
#include "base/Tr.h"
#include "client/Signing.h"
#include "platform/File.h"

#include <QRegularExpression>

namespace countersign {

namespace {

constexpr qsizetype kInvitationBytes = 20;

Result<IssuedInvitation>
issueInvitation(const QString& name, Duration life,
                const std::function<Result<InvitationView>(const InvitationTerms&)>& send)
{
    const QString secret = randomBytes(kInvitationBytes).toHex();
    const InvitationTerms terms{name, life / 1s, keyOfSecret(secret).publicKey().pem()};
    const InvitationView issued = TRY(send(terms));
    const Invitation invitation{TRY(TeamAddress::parse(orEmpty(issued.address))), name, secret};
    return IssuedInvitation{issued, invitation.text()};
}

Result<> redeem(const Home& team, const Invitation& invitation, const SigningKey& key,
                const std::stop_token& stop)
{
    Client client = TRY(Client::open(team, IfStopped::Fail, stop));
    const SigningKey secret = keyOfSecret(invitation.secret);
    const QByteArray message = client.context().joinMessage(key.publicKey());
    return outcomeOf(client.ask(Join{invitation.person, key.publicKey().pem(), key.sign(message),
                                     secret.publicKey().pem(), secret.sign(message)}));
}

} // namespace

Result<Invitation> Invitation::parse(const QString& text)
{
    static const QRegularExpression ignored(R"([\s>\p{Cf}])", QRegularExpression::UseUnicodePropertiesOption);
    static const QRegularExpression form(R"((countersign://[^<]{1,400}?)/join/([\w.-]+)/([\da-f]{40}))");
    const QRegularExpressionMatch parts = form.match(text.left(16 * kKiB).remove(ignored));
    if (!parts.hasMatch() || !checkName(parts.captured(2), {}))
        return fail(ErrorCode::Usage, Tr::tr("That is not a whole invitation. One begins with countersign:// "
                                             "and ends with 40 letters and digits."));
    return Invitation{TRY(TeamAddress::parse(parts.captured(1))), parts.captured(2), parts.captured(3)};
}

QString Invitation::text() const
{
    return QString("%1/join/%2/%3").arg(address.text(), person, secret);
}

Result<IssuedInvitation> invite(Client& client, const Enrolment& enrolment, Duration life)
{
    return issueInvitation(enrolment.name, life, [&](const InvitationTerms& terms) {
        return submitChange(
            client, enrolment.tenant,
            Invite{terms, enrolment.roles, enrolment.roles.isEmpty(), enrolment.displayNameIfAny()});
    });
}

Result<IssuedInvitation> inviteOperator(Client& client, const QString& name, const QString& tenant)
{
    return issueInvitation(name, Invitation::kUsualLife, [&](const InvitationTerms& terms) {
        return client.ask(InviteOperator{terms, tenant});
    });
}

Result<InvitationView> withdrawInvitation(Client& client, const QString& name)
{
    Result<InvitationView> withdrawn
        = fail(ErrorCode::NotFound, Tr::tr("There is no open invitation for %1.").arg(name));
    for (const InvitationView& open : TRY(client.list(ListInvitations()))) {
        if (open.name == name)
            withdrawn = TRY(submitChange(client, open.tenant, WithdrawInvitation{name}));
    }
    return withdrawn;
}

Result<Identity> joinTeam(const Executors& executors, const Invitation& invitation, const KeyStore& keys,
                          KeyPlace place, const std::stop_token& stop)
{
    const Home team = executors.homeFor(invitation.address);
    const QString& person = invitation.person;
    TRY(Client::open(team, IfStopped::Fail, stop)); // Before anyone is asked to choose a passphrase.
    TRY(makePrivateFolder(executors.own().path()));

    // An earlier try may have been accepted with no answer.
    const KeyStore staging = keys.staging();
    const bool wasTried = staging.has(person);
    const SigningKey key = TRY(wasTried ? staging.unlock(person) : staging.create(person, place));
    if (!wasTried || !Client::openAs(team, {person, key}, IfStopped::Fail, stop)) {
        const auto redeemed = redeem(team, invitation, key, stop);
        if (!redeemed && !wasTried && exitStatusOf(redeemed.error().code) != ExitStatus::Failed)
            staging.discard(person);
        TRY(redeemed);
    }
    TRY(keys.adoptStaged(person));
    TRY(keys.setDefaultPerson(person));
    TRY(executors.remember(team));
    return Identity{person, key};
}

Result<Identity> returnToTeam(const Executors& executors, const Home& team, const QString& person,
                              const KeyStore& keys, const std::stop_token& stop)
{
    const KeyStore source = keys.has(person) ? keys : keys.in(executors.own());
    Identity identity = TRY(unlockIdentity(source, person));
    TRY(Client::openAs(team, identity, IfStopped::Fail, stop));
    TRY(executors.remember(team));
    if (!keys.has(person))
        TRY(keys.copyFrom(source, person));
    return keys.setDefaultPerson(person).map([&] { return identity; });
}

} // namespace countersign
