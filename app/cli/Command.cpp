#include "Command.h"

#include "Terminal.h"
#include "base/Units.h"
#include "operations/Administration.h"

namespace countersign::cli {

Result<Invocation> Invocation::of(const QMap<QString, QStringList>& arguments)
{
    const Executors executors(Home::fromEnvironment());
    return Invocation(arguments, executors, TRY(executors.choose(arguments.value("--executor").value(0))));
}

Invocation::Invocation(QMap<QString, QStringList> arguments, Executors executors, Home home)
    : m_arguments(std::move(arguments))
    , m_executors(std::move(executors))
    , m_home(std::move(home))
    , m_keys(m_home, askPassphrase)
{
}

Result<QMap<QString, QString>> Invocation::pairs(const QString& name) const
{
    QMap<QString, QString> found;
    for (const QString& pair : values(name)) {
        const QString key = pair.section('=', 0, 0);
        if (key.isEmpty() || key == pair || found.contains(key))
            return fail(ErrorCode::Usage,
                        QString("%1 takes NAME=VALUE, once for each name, not \"%2\".").arg(name, pair));
        found[key] = pair.section('=', 1);
    }
    return found;
}

Result<qint64> Invocation::count(const QString& name, qint64 fallback) const
{
    bool isNumber = true;
    const qint64 number = has(name) ? value(name).toLongLong(&isNumber) : fallback;
    if (!isNumber || number < 0)
        return fail(ErrorCode::Usage, QString("%1 takes a whole number, not \"%2\".").arg(name, value(name)));
    return number;
}

Result<Duration> Invocation::duration(const QString& name, Duration fallback) const
{
    return has(name) ? parseDuration(value(name)) : fallback;
}

Result<Digest> Invocation::digest(const QString& name, const Digest& fallback) const
{
    return has(name) ? Digest::parse(value(name).toLower()) : fallback;
}

KeyPlace Invocation::keyPlace() const
{
    return has(kKeyFileOption.name) ? KeyPlace::PassphraseFile : KeyStore::usualPlace();
}

Result<Client> Invocation::logIn() const
{
    // Set but empty is still an agent: a script that lost its token must not act as the owner.
    if (qEnvironmentVariableIsSet("COUNTERSIGN_TOKEN")) {
        if (has("--as"))
            return fail(ErrorCode::Usage,
                        "COUNTERSIGN_TOKEN names an agent and --as names a person. Use one of them.");
        return Client::openAs(m_home, {.token = qEnvironmentVariable("COUNTERSIGN_TOKEN").trimmed()});
    }
    const QString person = has("--as") ? value("--as") : TRY(m_keys.defaultPerson());
    return Client::openAs(m_home, TRY(unlockIdentity(m_keys, person)));
}

Result<QString> Invocation::tenant(const Client& client) const
{
    const QStringList own = client.profile().tenants();
    if (!has("--tenant") && own.size() != 1)
        return fail(ErrorCode::Usage, "Say which tenant, with --tenant.");
    return has("--tenant") ? value("--tenant") : own.front();
}

} // namespace countersign::cli
