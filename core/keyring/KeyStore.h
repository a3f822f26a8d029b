#pragma once

#include "crypto/Keys.h"
#include "platform/Home.h"

#include <QJsonObject>

#include <stop_token>

namespace countersign {

enum class KeyPlace : std::uint8_t { Keyring, PassphraseFile };

/// The signing keys of the people at this machine. Each has a file in the home's keys/ with its public half,
/// and either the sealed private half or the name of the keyring entry that holds it.
class KeyStore {
public:
    enum class Purpose : std::uint8_t { Unlock, Choose };
    using AskPassphrase = std::function<Result<QString>(const QString& person, Purpose)>;

    /// `ask` is not called if COUNTERSIGN_PASSPHRASE_FILE is set.
    explicit KeyStore(Home home, AskPassphrase ask = {}, std::stop_token stop = {});

    static bool hasPassphraseFile();
    /// The keyring, unless COUNTERSIGN_PASSPHRASE_FILE says otherwise.
    static KeyPlace usualPlace();

    QStringList people() const;
    bool has(const QString& person) const;
    Result<KeyPlace> placeOf(const QString& person) const;
    Result<PublicKey> publicKey(const QString& person) const;
    Result<SigningKey> unlock(const QString& person) const;
    /// The same, for a copy of their key file, such as a backup holds.
    Result<SigningKey> unlock(const QString& person, const QJsonObject& file) const;
    /// Never replaces a key.
    Result<SigningKey> create(const QString& person, KeyPlace place) const;
    /// For a key that was made but never enrolled.
    void discard(const QString& person) const;

    /// Those of another home, unlocked in the same way.
    KeyStore in(const Home& home) const { return KeyStore(home, m_ask, m_stop); }
    /// It stays sealed, or in the keyring.
    Result<> copyFrom(const KeyStore& other, const QString& person) const;

    /// Where a key waits until the executor has accepted it in place of another.
    KeyStore staging() const { return in(Home(m_home.file("keys/next"))); }
    /// Puts the staged key in use. The old one is kept in keys/replaced/, since a restored backup would need
    /// it.
    Result<> adoptStaged(const QString& person) const;

    Result<QString> defaultPerson() const;
    Result<> setDefaultPerson(const QString& person) const;

private:
    QString pathOf(const QString& person) const;
    Result<QJsonObject> read(const QString& person) const;
    Result<QString> passphrase(const QString& person, Purpose purpose) const;

    Home m_home;
    AskPassphrase m_ask;
    std::stop_token m_stop;
};

} // namespace countersign
