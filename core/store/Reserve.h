#pragma once

#include "platform/File.h"
#include "platform/Home.h"

#include <atomic>

namespace countersign {

/// A file that holds room on the home's disk, and gives it up to the database when nothing else is left. So a
/// full disk takes no control away, whoever filled it.
class Reserve {
public:
    /// Makes nothing, but leaves enough room for the database to be opened.
    explicit Reserve(const Home& home);

    /// False if there is no more.
    bool giveSome();
    /// Takes back as much as the disk can spare.
    void refill();
    bool isDrawnOn() const;

    /// Whether a decision could not be stored even so. That is kept in the file's name, which takes no room.
    /// Safe on any thread.
    bool hasLostDecision() const { return m_hasLostDecision; }
    void setLostDecision(bool isLost);

private:
    QString path(bool hasLostDecision) const;

    Home m_home;
    std::atomic<bool> m_hasLostDecision;
    qint64 m_wholeBytes;
    File m_file;
};

/// Content stops well short of a full disk, since recording it and deciding on it take room too. Safe on any
/// thread.
Result<> checkRoomForContent(const QString& folder, qint64 bytes);

} // namespace countersign
