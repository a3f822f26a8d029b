#pragma once

#include <chrono>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace countersign::test {

/// Who may have what delivered, written from the manual alone. It shares no code with the executor.
///
/// Its one policy sends reports to a folder, and to a receiver that never says whether a file arrived. It
/// also sends mails, and calls to a tool.
class Model {
public:
    static constexpr std::chrono::minutes kValidity{15};
    static constexpr const char* kFolder = "out";
    static constexpr const char* kMute = "mute";
    static constexpr const char* kMail = "mail";
    static constexpr const char* kTool = "tickets";

    /// An approval in somebody's pocket.
    struct Signature {
        int serial = 0;
        int file = 0;
        std::string signer;
        std::string effect;
        int epoch = 0;
        std::chrono::minutes made{};
        bool isForged = false;
    };

    int fileCount() const { return m_fileCount; }
    /// False if a restore has forgotten it.
    bool knows(int file) const { return m_store.files.contains(file); }
    std::string stateOf(int file) const;
    const std::vector<std::string>& effectsOf(int file) const { return m_store.files.at(file).effects; }
    int copiesAt(const std::string& effect, int file) const;
    int approvalsLogged() const;
    int approvalsNeeded() const { return m_store.needed; }
    bool isPaused() const { return m_store.isPaused; }
    bool isAnalyst(const std::string& name) const { return m_store.analystSince.contains(name); }
    bool hasBackup() const { return m_filesInBackup >= 0; }
    std::chrono::minutes clock() const { return m_clock; }

    /// Each of these that returns a bool says whether the executor must accept it.
    bool run(const std::vector<std::string>& effects, bool isFaulty);
    bool isOffered(int file, const std::string& effect) const;
    Signature sign(int file, const std::string& signer, const std::string& effect, bool isForged);
    bool relay(const Signature& signature);
    bool revoke(int file);
    bool reject(int file);
    bool release(int file);
    void changePolicy(int needed);
    void setPaused(bool isPaused);
    void setAnalyst(const std::string& name, bool isOne);
    void wait(std::chrono::minutes time) { m_clock += time; }
    void backUp();
    void restore();

private:
    struct File {
        std::vector<std::string> effects; ///< Those that take its kind.
        int needed = 1; ///< When it was made.
        bool isFaulty = false;
        bool isRejected = false;
        bool isUnderOldPolicy = false;
        int revoked = 0;
        std::set<std::string> left; ///< The effects that it has, or may have, gone to.
        std::vector<Signature> handedIn;
    };

    /// All that a restore takes back.
    struct Store {
        std::map<int, File> files;
        std::map<std::string, int> analystSince{{"analyst-1", 0}, {"analyst-2", 0}};
        std::set<int> spent;
        int needed = 1;
        int epoch = 0;
        bool isPaused = false;
    };

    bool holds(const Signature& signature) const;
    std::set<std::string> waitingSigners(const File& file, const std::string& effect) const;

    Store m_store;
    int m_filesInBackup = -1;
    std::map<std::pair<std::string, int>, int> m_copies;
    std::chrono::minutes m_clock{};
    int m_fileCount = 0;
    int m_serial = 0; ///< Puts all that happens in order.
};

} // namespace countersign::test
