#include "executor/drafts/PolicyAdvice.h"

#include "executor/CachedStore.h"
#include "gateway/Addresses.h"

namespace countersign {

PolicyAdviser::PolicyAdviser(const Store& store, const QString& tenant)
    : m_tenant(referenced(store.tenant(tenant)))
{
    for (const Principal& principal : store.activePrincipals())
        addToRoster(m_roster, tenant, principal);
    for (const SecretRecord& secret : store.secrets(tenant)) {
        if (store.openSecret(secret))
            m_secrets.insert(secret.name);
    }
}

PolicyAdvice PolicyAdviser::advise(const Policy& policy, const PathJudge& judge) const
{
    PolicyAdvice advice;
    checkPaths(policy, judge, advice);
    advice.warnings += warningsFor(policy);
    return advice;
}

/// One that does not answer is let through, since each use is judged again, and a policy may be the way to
/// stop using it.
void PolicyAdviser::checkPaths(const Policy& policy, const PathJudge& judge, PolicyAdvice& advice) const
{
    const auto isMissing = [&](const QString& path, qint64 line, const QString& key) {
        if (path.isEmpty())
            return false;
        const auto facts = judge.look(path);
        const auto granted = facts.and_then(
            [&](const PathFacts& found) { return judge.checkGranted(m_tenant, path, found); });
        if (!granted && granted.error().code == ErrorCode::LimitTime)
            advice.warnings << granted.error().message;
        else if (!granted)
            advice.problems.push_back({line, key, "cannot be used: " + granted.error().message});
        return facts && !facts->exists;
    };
    for (const InputRule& input : policy.inputs) {
        isMissing(input.source, input.sourceLine, "inputs." + input.name + ".source");
        for (const QString& folder : input.folders.value_or(QStringList())) {
            if (isMissing(folder, input.foldersLine, "inputs." + input.name + ".folders"))
                advice.warnings << QString("%1 does not exist, so no file can be named there.").arg(folder);
            else if (m_tenant.folders.isEmpty())
                advice.warnings
                    << QString("No file can be named in %1 until the operator grants it: "
                               "countersign tenant set %2 --folder DIR. Give --folder for each of "
                               "the tenant's sources and destinations too, as no others will then work.")
                           .arg(folder, m_tenant.name);
        }
    }
    for (const EffectRule& effect : policy.effects) {
        if (isMissing(effect.path, effect.toLine, effect.key() + ".to"))
            advice.warnings << QString("%1 does not exist, so deliveries to it will fail.").arg(effect.path);
    }
}

QStringList PolicyAdviser::warningsFor(const Policy& policy) const
{
    QStringList warnings = sentencesOf(warningsOf(policy, m_roster));
    for (const EffectRule& effect : policy.effects) {
        if (!effect.secret.isEmpty() && !m_secrets.contains(effect.secret))
            warnings.append(QString("The secret \"%1\" is not set, so deliveries to \"%2\" will fail.")
                                .arg(effect.secret, effect.name));
    }
    for (const CredentialRule& credential : policy.network.credentials) {
        if (!m_secrets.contains(credential.secret))
            warnings.append(QString("The secret \"%1\" is not set, so %2 will be refused.")
                                .arg(credential.secret, credential.rule.text()));
    }
    for (const QString& rule : policy.network.texts()) {
        const auto url = Url::parse(rule.section(' ', 1));
        if (url && !url->address().isEmpty() && !pinAddresses(*url, {policy.network}, {}, {}))
            warnings.append(QString("%1 will be refused until its address and port are listed among the "
                                    "local addresses (network.private).")
                                .arg(rule));
    }
    return warnings;
}

} // namespace countersign
