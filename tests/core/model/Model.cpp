#include "Model.h"

#include <algorithm>
#include <utility>

namespace countersign::test {

std::string Model::stateOf(int file) const
{
    const File& it = m_store.files.at(file);
    if (it.isRejected)
        return "rejected";
    if (!it.left.empty())
        return "approved";
    return it.isFaulty || m_store.isPaused ? "quarantined" : "candidate";
}

int Model::approvalsLogged() const
{
    size_t count = 0;
    for (const auto& [number, file] : m_store.files)
        count += file.handedIn.size();
    return static_cast<int>(count);
}

int Model::copiesAt(const std::string& effect, int file) const
{
    const auto found = m_copies.find({effect, file});
    return found == m_copies.end() ? 0 : found->second;
}

bool Model::run(const std::vector<std::string>& effects, bool isFaulty)
{
    if (m_store.isPaused)
        return false;
    m_store.files[m_fileCount++] = {.effects = effects, .needed = m_store.needed, .isFaulty = isFaulty};
    return true;
}

bool Model::isOffered(int file, const std::string& effect) const
{
    if (!knows(file) || m_store.isPaused)
        return false;
    const File& it = m_store.files.at(file);
    const bool hasFreeName = effect != kFolder || copiesAt(effect, file) < 2;
    return std::ranges::count(it.effects, effect) > 0 && !it.isFaulty && !it.isRejected
           && !it.isUnderOldPolicy && !it.left.contains(effect) && hasFreeName;
}

Model::Signature Model::sign(int file, const std::string& signer, const std::string& effect, bool isForged)
{
    return {++m_serial, file, signer, effect, m_store.epoch, m_clock, isForged};
}

bool Model::holds(const Signature& signature) const
{
    return !signature.isForged && isOffered(signature.file, signature.effect)
           && signature.epoch == m_store.epoch && m_clock < signature.made + kValidity
           && signature.serial > m_store.files.at(signature.file).revoked && isAnalyst(signature.signer)
           && signature.serial > m_store.analystSince.at(signature.signer);
}

std::set<std::string> Model::waitingSigners(const File& file, const std::string& effect) const
{
    std::set<std::string> signers;
    for (const Signature& signature : file.handedIn) {
        if (signature.effect == effect && holds(signature))
            signers.insert(signature.signer);
    }
    return signers;
}

bool Model::relay(const Signature& signature)
{
    if (!holds(signature) || m_store.spent.contains(signature.serial))
        return false;
    File& file = m_store.files.at(signature.file);
    std::set<std::string> signers = waitingSigners(file, signature.effect);
    if (!signers.insert(signature.signer).second)
        return false;
    m_store.spent.insert(signature.serial);
    file.handedIn.push_back(signature);
    if (std::ssize(signers) >= std::max(file.needed, m_store.needed)) {
        file.left.insert(signature.effect);
        ++m_copies[{signature.effect, signature.file}];
    }
    return true;
}

bool Model::revoke(int file)
{
    File& it = m_store.files.at(file);
    const bool stopsOne = std::ranges::any_of(
        it.effects, [&](const std::string& effect) { return !waitingSigners(it, effect).empty(); });
    it.revoked = ++m_serial;
    return stopsOne || it.left.empty();
}

bool Model::reject(int file)
{
    File& it = m_store.files.at(file);
    return it.left.empty() && !std::exchange(it.isRejected, true);
}

bool Model::release(int file)
{
    File& it = m_store.files.at(file);
    return !m_store.isPaused && !it.isRejected && std::exchange(it.isFaulty, false);
}

void Model::changePolicy(int needed)
{
    m_store.needed = needed;
    m_store.epoch = ++m_serial;
    for (auto& [number, file] : m_store.files)
        file.isUnderOldPolicy = !file.left.empty();
}

void Model::setPaused(bool isPaused)
{
    m_store.isPaused = isPaused;
    m_store.epoch = ++m_serial;
}

void Model::setAnalyst(const std::string& name, bool isOne)
{
    if (isOne)
        m_store.analystSince[name] = ++m_serial;
    else
        m_store.analystSince.erase(name);
}

void Model::backUp()
{
    m_filesInBackup = m_fileCount;
}

/// It undoes no decision, and only forgets the files that were made since.
void Model::restore()
{
    std::erase_if(m_store.files, [this](const auto& file) { return file.first >= m_filesInBackup; });
    m_store.epoch = ++m_serial;
}

} // namespace countersign::test
