#pragma once

#include <QMap>
#include <QSet>
#include <QStringList>

#include <chrono>
#include <map>
#include <optional>
#include <vector>

namespace countersign::test {

/// Who may have what delivered, written from the manual alone. It shares no code with the executor.
///
/// Its policies send files to a folder, and to a receiver that never says whether one arrived. They also send
/// mails, and calls to a tool.
class Model {
public:
    static constexpr std::chrono::minutes kValidity{15};
    static constexpr const char* kFolder = "out";
    static constexpr const char* kMute = "mute";
    static constexpr const char* kMail = "mail";
    static constexpr const char* kTool = "tickets";

    /// One file or a set, by numbers in rising order, and the effect that is to take it.
    struct Parcel {
        QList<int> files;
        QString effect;

        bool operator==(const Parcel&) const = default;
    };

    /// An approval in somebody's pocket.
    struct Signature {
        Parcel parcel;
        QString signer;
        bool isForged = false;
        int serial = 0;
        std::chrono::minutes made{};
    };

    struct NewFile {
        QString policy;
        int task = 0;
        QByteArray content;
        QStringList effects; ///< Those that may take it.
        bool isFaulty = false;
    };

    enum class Answer : std::uint8_t { Refuse, Wait, Send };

    int fileCount() const { return static_cast<int>(m_taskOf.size()); }
    /// False if a restore has forgotten it.
    bool knows(int file) const { return m_store.files.contains(file); }
    QString stateOf(int file) const;
    /// What its requester may learn of a file that is kept from them.
    QString decisionOn(int file) const;
    std::vector<Parcel> waiting() const;
    std::vector<Parcel> uncertain() const;
    /// All that has ever left. No restore takes it back.
    const std::vector<Parcel>& sent() const { return m_sent; }
    qsizetype approvalsLogged() const { return std::ssize(m_store.spent); }
    int approvalsNeeded(const QString& policy) const { return m_store.needed.value(policy, 1); }
    bool isPaused() const { return m_store.isPaused; }
    bool isAnalyst(const QString& name) const { return m_store.analystSince.contains(name); }
    bool isDiskFull() const { return m_isDiskFull; }
    bool takesWork() const { return !isPaused() && !isDiskFull(); }
    bool hasBackup() const { return m_backup.has_value(); }
    std::chrono::minutes clock() const { return m_clock; }

    /// Why nobody can approve it now, or nothing.
    QString obstacleTo(const Parcel& parcel) const;
    /// Why it would be refused now, or nothing.
    QString flawIn(const Signature& signature) const;

    void add(const NewFile& file);
    Signature sign(const Parcel& parcel, const QString& signer, bool isForged);
    /// What is sent is uncertain until `settle` says otherwise.
    Answer relay(const Signature& signature);
    void settle(const Parcel& parcel, bool hasArrived);
    /// These three say whether the executor must accept them.
    bool revoke(int file);
    bool reject(int file);
    bool release(int file);
    void changePolicy(const QString& policy, int needed);
    void setPaused(bool isPaused);
    void setAnalyst(const QString& name, bool isOne);
    void setDiskFull(bool isFull) { m_isDiskFull = isFull; }
    void wait(std::chrono::minutes time) { m_clock += time; }
    void backUp();
    /// Beside the home. It undoes no decision, and only forgets the files that were made since.
    void restore();
    /// With the home lost. It forgets all that has happened since, and doubts what was waiting.
    void restoreAlone();

private:
    struct File : NewFile {
        int needed = 1; ///< When it was made.
        bool isRejected = false;
        bool isUnderOldPolicy = false;
        int revoked = 0;
        int epoch = 0;
    };

    struct Delivery {
        enum class State : std::uint8_t { Waiting, Uncertain, Arrived };

        Parcel parcel;
        State state = State::Waiting;
        std::vector<Signature> signatures;
    };

    /// All that a backup holds.
    struct Store {
        std::map<int, File> files;
        std::vector<Delivery> deliveries;
        std::vector<Signature> spent;
        QMap<QString, int> analystSince{{"analyst-1", 0}, {"analyst-2", 0}};
        QMap<QString, int> needed;
        bool isPaused = false;
    };

    QString faultOf(int file, const QString& effect) const;
    QString lapseOf(const Signature& signature) const;
    /// Whose approvals of it hold. With nobody's, one that was waiting has been cancelled.
    QSet<QString> signersOf(const Delivery& delivery) const;
    /// For any effect, unless one is named.
    bool hasLeft(int file, const QString& effect = {}) const;
    bool hasFreeName(const Parcel& parcel) const;
    void beginEpoch();

    Store m_store;
    std::optional<Store> m_backup;
    std::vector<Parcel> m_sent;
    QList<int> m_taskOf; ///< Of every file, even a forgotten one.
    std::chrono::minutes m_clock{};
    bool m_isDiskFull = false;
    int m_serial = 0; ///< Puts all that happens in order.
};

} // namespace countersign::test
