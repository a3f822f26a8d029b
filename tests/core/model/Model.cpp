#include "Model.h"

#include <algorithm>
#include <utility>

namespace countersign::test {

QString Model::stateOf(int file) const
{
    const QString decision = decisionOn(file);
    const bool isHeld = m_store.files.at(file).isFaulty || isPaused();
    return decision == "candidate" && isHeld ? "quarantined" : decision;
}

QString Model::decisionOn(int file) const
{
    if (m_store.files.at(file).isRejected)
        return "rejected";
    return hasLeft(file) ? "approved" : "candidate";
}

std::vector<Model::Parcel> Model::waiting() const
{
    std::vector<Parcel> parcels;
    for (const Delivery& delivery : m_store.deliveries) {
        if (!signersOf(delivery).isEmpty())
            parcels.push_back(delivery.parcel);
    }
    return parcels;
}

std::vector<Model::Parcel> Model::uncertain() const
{
    std::vector<Parcel> parcels;
    for (const Delivery& delivery : m_store.deliveries) {
        if (delivery.state == Delivery::State::Uncertain)
            parcels.push_back(delivery.parcel);
    }
    return parcels;
}

bool Model::hasLeft(int file, const QString& effect) const
{
    return std::ranges::any_of(m_store.deliveries, [&](const Delivery& each) {
        return each.state != Delivery::State::Waiting && each.parcel.files.contains(file)
               && (effect.isEmpty() || each.parcel.effect == effect);
    });
}

/// A file has two names in a folder. So has a set, of which it shares the first with its task's other sets.
bool Model::hasFreeName(const Parcel& parcel) const
{
    const auto first = std::ranges::find_if(m_sent, [&](const Parcel& earlier) {
        const bool areSets = earlier.files.size() > 1 && parcel.files.size() > 1;
        return earlier == parcel || (areSets && m_taskOf[earlier.files[0]] == m_taskOf[parcel.files[0]]);
    });
    return parcel.effect != kFolder || first == m_sent.end()
           || std::count(first + 1, m_sent.end(), parcel) == 0;
}

QString Model::faultOf(int file, const QString& effect) const
{
    if (!knows(file))
        return "forgotten";
    const File& it = m_store.files.at(file);
    if (isPaused())
        return "paused";
    if (!it.effects.contains(effect))
        return "not for there";
    if (it.isRejected)
        return "rejected";
    if (it.isFaulty)
        return "quarantined";
    return it.isUnderOldPolicy ? "under an old policy" : "";
}

QString Model::obstacleTo(const Parcel& parcel) const
{
    for (const int file : parcel.files) {
        if (QString fault = faultOf(file, parcel.effect); !fault.isEmpty())
            return fault;
        if (m_taskOf[file] != m_taskOf[parcel.files[0]])
            return "unrelated files";
    }
    if (parcel.files.size() > 1 && parcel.effect != kFolder)
        return "takes no set";
    for (const int file : parcel.files) {
        if (hasLeft(file, parcel.effect))
            return "sent already";
        const auto isTwin
            = [&](int other) { return m_store.files.at(other).content == m_store.files.at(file).content; };
        for (const Parcel& other : uncertain()) {
            if (other.effect == parcel.effect && std::ranges::any_of(other.files, isTwin))
                return "its twin is uncertain";
        }
        for (const Parcel& other : waiting()) {
            if (other.effect == parcel.effect && other.files.contains(file) && other != parcel)
                return "waiting with other files";
        }
    }
    return hasFreeName(parcel) ? "" : "no free name";
}

QString Model::lapseOf(const Signature& signature) const
{
    if (signature.isForged)
        return "forged";
    for (const int file : signature.parcel.files) {
        if (QString fault = faultOf(file, signature.parcel.effect); !fault.isEmpty())
            return fault;
        if (signature.serial < m_store.files.at(file).revoked)
            return "revoked";
        if (signature.serial < m_store.files.at(file).epoch)
            return "of an old epoch";
    }
    if (m_clock >= signature.made + kValidity)
        return "expired";
    const bool hasRole
        = isAnalyst(signature.signer) && signature.serial > m_store.analystSince[signature.signer];
    return hasRole ? "" : "no role";
}

QSet<QString> Model::signersOf(const Delivery& delivery) const
{
    QSet<QString> signers;
    for (const Signature& signature : delivery.signatures) {
        if (delivery.state == Delivery::State::Waiting && lapseOf(signature).isEmpty())
            signers << signature.signer;
    }
    return signers;
}

QString Model::flawIn(const Signature& signature) const
{
    if (std::ranges::count(m_store.spent, signature.serial, &Signature::serial) > 0)
        return "spent";
    if (QString lapse = lapseOf(signature); !lapse.isEmpty())
        return lapse;
    for (const Delivery& delivery : m_store.deliveries) {
        if (delivery.parcel == signature.parcel && signersOf(delivery).contains(signature.signer))
            return "signed twice";
    }
    return obstacleTo(signature.parcel);
}

void Model::add(const NewFile& file)
{
    m_store.files[fileCount()] = {file, approvalsNeeded(file.policy)};
    m_taskOf << file.task;
}

Model::Signature Model::sign(const Parcel& parcel, const QString& signer, bool isForged)
{
    return {parcel, signer, isForged, ++m_serial, m_clock};
}

Model::Answer Model::relay(const Signature& signature)
{
    if (!flawIn(signature).isEmpty())
        return Answer::Refuse;
    m_store.spent.push_back(signature);
    std::vector<Delivery>& deliveries = m_store.deliveries;
    auto delivery = std::ranges::find_if(deliveries, [&](const Delivery& each) {
        return each.parcel == signature.parcel && !signersOf(each).isEmpty();
    });
    if (delivery == deliveries.end())
        delivery = deliveries.insert(delivery, {signature.parcel});
    delivery->signatures.push_back(signature);

    const File& file = m_store.files.at(signature.parcel.files[0]);
    if (signersOf(*delivery).size() < std::max(file.needed, approvalsNeeded(file.policy)))
        return Answer::Wait;
    delivery->state = Delivery::State::Uncertain;
    m_sent.push_back(signature.parcel);
    return Answer::Send;
}

void Model::settle(const Parcel& parcel, bool hasArrived)
{
    const auto delivery = std::ranges::find_if(m_store.deliveries, [&](const Delivery& each) {
        return each.parcel == parcel && each.state == Delivery::State::Uncertain;
    });
    if (hasArrived)
        delivery->state = Delivery::State::Arrived;
    else
        m_store.deliveries.erase(delivery);
    // One that has gone nowhere after all is checked again, under the policy as it now is.
    for (const int file : parcel.files)
        m_store.files.at(file).isUnderOldPolicy &= hasLeft(file);
}

bool Model::revoke(int file)
{
    const bool stopsOne
        = std::ranges::any_of(waiting(), [&](const Parcel& parcel) { return parcel.files.contains(file); });
    m_store.files.at(file).revoked = ++m_serial;
    return stopsOne || !hasLeft(file);
}

bool Model::reject(int file)
{
    return !hasLeft(file) && !std::exchange(m_store.files.at(file).isRejected, true);
}

bool Model::release(int file)
{
    File& it = m_store.files.at(file);
    return !isPaused() && !it.isRejected && std::exchange(it.isFaulty, false);
}

void Model::changePolicy(const QString& policy, int needed)
{
    m_store.needed[policy] = needed;
    for (auto& [number, file] : m_store.files) {
        if (file.policy == policy) {
            file.epoch = ++m_serial;
            file.isUnderOldPolicy = hasLeft(number);
        }
    }
}

void Model::beginEpoch()
{
    for (auto& [number, file] : m_store.files)
        file.epoch = ++m_serial;
}

void Model::setPaused(bool isPaused)
{
    m_store.isPaused = isPaused;
    beginEpoch();
}

void Model::setAnalyst(const QString& name, bool isOne)
{
    if (isOne)
        m_store.analystSince[name] = ++m_serial;
    else
        m_store.analystSince.remove(name);
}

void Model::backUp()
{
    Store backup = m_store;
    for (Delivery& delivery : backup.deliveries) {
        if (!signersOf(delivery).isEmpty())
            delivery.state = Delivery::State::Uncertain;
    }
    m_backup = backup;
}

void Model::restore()
{
    std::erase_if(m_store.files, [this](const auto& file) { return !m_backup->files.contains(file.first); });
    const auto isForgotten = [this](const auto& record) { return !knows(record.parcel.files[0]); };
    std::erase_if(m_store.deliveries, isForgotten);
    std::erase_if(m_store.spent, isForgotten);
    beginEpoch();
}

void Model::restoreAlone()
{
    m_store = *m_backup;
    setPaused(true);
}

} // namespace countersign::test
