#include "keyring/KeyStore.h"

#include "base/Ids.h"
#include "base/Json.h"
#include "base/Limits.h"
#include "base/Text.h"
#include "base/Tr.h"
#include "crypto/Seal.h"
#include "keyring/Keychain.h"
#include "platform/Dumps.h"
#include "platform/File.h"

#include <QDir>
#include <QFile>
#include <QFileInfo>

namespace countersign {
namespace {

constexpr const char* kPassphraseVariable = "COUNTERSIGN_PASSPHRASE_FILE";
constexpr int kKeyFileVersion = 1;
constexpr qint64 kMaxKeyFileBytes = 16 * kKiB;

} // namespace

KeyStore::KeyStore(Home home, AskPassphrase ask, std::stop_token stop)
    : m_home(std::move(home))
    , m_ask(std::move(ask))
    , m_stop(std::move(stop))
{
}

bool KeyStore::hasPassphraseFile()
{
    return !qEnvironmentVariableIsEmpty(kPassphraseVariable);
}

KeyPlace KeyStore::usualPlace()
{
    return hasPassphraseFile() ? KeyPlace::PassphraseFile : KeyPlace::Keyring;
}

QStringList KeyStore::people() const
{
    QStringList names;
    for (const QFileInfo& file : QDir(m_home.file("keys")).entryInfoList({"*.json"}, QDir::Files, QDir::Name))
        names.append(file.completeBaseName());
    return names;
}

bool KeyStore::has(const QString& person) const
{
    return checkName(person, {}) && QFile::exists(pathOf(person));
}

Result<KeyPlace> KeyStore::placeOf(const QString& person) const
{
    return TRY(read(person)).contains("sealed") ? KeyPlace::PassphraseFile : KeyPlace::Keyring;
}

Result<PublicKey> KeyStore::publicKey(const QString& person) const
{
    return PublicKey::fromPem(TRY(read(person)).value("public_key_pem").toString());
}

Result<SigningKey> KeyStore::unlock(const QString& person) const
{
    return unlock(person, TRY(read(person)));
}

Result<SigningKey> KeyStore::unlock(const QString& person, const QJsonObject& file) const
{
    forbidDumps();
    auto seed = file.contains("sealed")
                    ? openWithPassphrase(file["sealed"].toObject(), TRY(passphrase(person, Purpose::Unlock)))
                    : keychain::read(file["keyring_entry"].toString(), m_stop);
    if (!seed)
        return fail(ErrorCode::KeyUnavailable,
                    Tr::tr("Cannot unlock the key of %1. %2").arg(person, seed.error().message));
    SigningKey key = TRY(SigningKey::fromSeed(std::move(*seed)));
    if (key.publicKey() != TRY(PublicKey::fromPem(file["public_key_pem"].toString())))
        return fail(ErrorCode::KeyUnavailable,
                    Tr::tr("The stored key is not the one that was made for %1.").arg(person));
    return key;
}

Result<SigningKey> KeyStore::create(const QString& person, KeyPlace place) const
{
    TRY(checkName(person, Tr::tr("a person")));
    if (has(person))
        return fail(ErrorCode::Conflict, Tr::tr("%1 already has a key on this machine.").arg(person));
    TRY(makePrivateFolder(m_home.path()));
    TRY(makePrivateFolder(m_home.file("keys")));

    forbidDumps();
    SigningKey key = SigningKey::generate();
    QJsonObject file{{"version", kKeyFileVersion}, {"public_key_pem", key.publicKey().pem()}};
    if (place == KeyPlace::PassphraseFile) {
        const QString chosen = TRY(passphrase(person, Purpose::Choose));
        file["sealed"] = TRY(sealWithPassphrase(key.seed(), chosen));
    } else {
        const QString entry = newId(person);
        if (const auto written = keychain::write(entry, key.seed(), m_stop); !written)
            return fail(ErrorCode::KeyUnavailable, Tr::tr("The key could not be put in the desktop's "
                                                          "keyring. Where there is none, choose a passphrase "
                                                          "file instead (--key-file). ")
                                                       + written.error().message);
        file["keyring_entry"] = entry;
    }
    TRY(writePrivateFile(pathOf(person), compactJson(file)));
    return key;
}

void KeyStore::discard(const QString& person) const
{
    const auto file = read(person);
    if (!file)
        return;
    if (file->contains("keyring_entry"))
        std::ignore = keychain::remove(file->value("keyring_entry").toString(), m_stop);
    QFile::remove(pathOf(person));
}

Result<> KeyStore::copyFrom(const KeyStore& other, const QString& person) const
{
    const QJsonObject file = TRY(other.read(person));
    TRY(makePrivateFolder(m_home.file("keys")));
    return writePrivateFile(pathOf(person), compactJson(file));
}

Result<> KeyStore::adoptStaged(const QString& person) const
{
    TRY(staging().read(person));
    if (has(person)) {
        const QByteArray old = TRY(readSmallFile(pathOf(person), kMaxKeyFileBytes));
        TRY(makePrivateFolder(m_home.file("keys/replaced")));
        TRY(writePrivateFile(m_home.file("keys/replaced/" + newId(person) + ".json"), old));
    }
    TRY(copyFrom(staging(), person));
    QFile::remove(staging().pathOf(person));
    return {};
}

Result<QString> KeyStore::defaultPerson() const
{
    const auto name = readSmallFile(m_home.file("keys/default"), kMaxKeyFileBytes);
    if (!name && m_home.isTeams())
        return fail(ErrorCode::NotInitialised, Tr::tr("No key for this team is kept here. Each person works "
                                                      "from their own account, after: countersign join"));
    if (!name)
        return fail(ErrorCode::NotInitialised,
                    Tr::tr("Countersign is not set up here yet. Run: countersign init --tenant NAME --name "
                           "YOUR_NAME\nOr, with an invitation to a team: countersign join"));
    return QString::fromUtf8(name->trimmed());
}

Result<> KeyStore::setDefaultPerson(const QString& person) const
{
    return writePrivateFile(m_home.file("keys/default"), person.toUtf8() + '\n');
}

QString KeyStore::pathOf(const QString& person) const
{
    return m_home.file("keys/" + person + ".json");
}

Result<QJsonObject> KeyStore::read(const QString& person) const
{
    if (!has(person))
        return fail(ErrorCode::KeyUnavailable, Tr::tr("There is no key for %1 on this machine.").arg(person));
    auto file = parseStrictJson(TRY(readSmallFile(pathOf(person), kMaxKeyFileBytes)));
    if (!file || file->value("version") != kKeyFileVersion)
        return fail(ErrorCode::KeyUnavailable,
                    Tr::tr("%1 is damaged, or was written by a later version.").arg(pathOf(person)));
    return file;
}

Result<QString> KeyStore::passphrase(const QString& person, Purpose purpose) const
{
    if (!hasPassphraseFile()) {
        if (m_ask)
            return m_ask(person, purpose);
        return fail(ErrorCode::KeyUnavailable,
                    Tr::tr("The key of %1 needs a passphrase. Set %2.").arg(person, kPassphraseVariable));
    }
    const QByteArray saved = TRY(readSmallFile(qEnvironmentVariable(kPassphraseVariable), kMaxKeyFileBytes));
    return decodeSavedText(saved).section('\n', 0, 0);
}

} // namespace countersign
