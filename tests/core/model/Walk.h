#pragma once

#include "Errands.h"
#include "operations/ReviewSet.h"

namespace countersign::test {

/// Does the same random things to a real executor and to the model. Where they part, it throws.
class Walk {
public:
    Walk(quint32 seed, bool hasSmallDisk);

    /// A round has each kind of step at least once.
    void walk(int rounds);

    const QStringList& history() const { return m_history; }
    /// How often each kind of step was taken, with each outcome.
    const QMap<QString, int>& tally() const { return m_tally; }

private:
    using Parcel = Model::Parcel;
    using Kind = Errand::Kind;
    using Step = void (Walk::*)();

    struct Made : Product {
        QString policy;
        ArtifactId id;
        TaskId task; ///< As its requester knows it.
    };

    struct Pocketed {
        Model::Signature signature;
        QByteArray envelope;
    };

    /// What comes between a signature and its handing in.
    enum class Upset : std::uint8_t { Revocation, Rejection, NewPolicy, Pause, LostRole, Expiry, Restore };
    /// What befalls a delivery once it has its approvals.
    enum class Mishap : std::uint8_t { None, LostAnswer, Rot, Crash, Pause };

    // WalkTasks.cpp
    void run();
    void runTwin();
    void runErrand(const QString& kind, const Errand& errand);
    void tryWalls();
    void widenPolicyUnderSession();
    void pauseStuckTask();

    // WalkApprovals.cpp
    std::vector<Parcel> parcelsAtHand() const;
    /// One that nobody has approved yet. If there is none of that kind, a task makes it.
    std::optional<Parcel> approvable(Kind kind);
    void approve();
    void approveFalsely();
    void approveRegardless();
    void approveTooLate();
    void approveByHalves();
    void decideAfterBackup();
    void relayAny();
    void judge();

    // WalkSigning.cpp
    ReviewSet look(Client& reviewer, const QList<int>& files);
    QString likelyDestination(const ReviewSet& shown, const QString& effect) const;
    /// What is not offered is signed all the same. The rest goes into the pocket too.
    Pocketed sign(const Parcel& parcel, const QString& signer, const QString& forgedPart = {});
    QByteArray forged(const QString& signer, Statement statement, const QString& part);
    void decide(Action action, int file);

    // WalkDeliveries.cpp
    void relay(const Pocketed& pocketed);
    DeliveryView outcome(const DeliveryId& id) const;
    void send(const Pocketed& pocketed);
    void settleUncertain();

    // WalkUpsets.cpp
    void changePolicy();
    void setPolicy(const QString& policy, int approvals);
    void togglePause();
    void toggleRole();
    void moveClock();
    void relayWithClockTurnedBack(const Pocketed& pocketed);
    void crash();
    void fillDisk();
    void backUp();
    void restore();
    void restoreLostHome();
    void putBackupInPlace(bool mustCarryOver);
    void change(const QString& person, Action action, const QString& tenant, const QByteArray& document);

    // WalkPromises.cpp
    void checkPromises();
    void checkReceivers() const;
    void checkFindings(const Made& made, const ArtifactView& view);
    void awaitChecks() const;
    void checkFiles() const;
    void checkOtherTenant() const;
    void checkRequester(int file);
    void checkLog();
    void checkParsersAreApart() const;

    /// One step, and then others for as long as work is paused.
    void take(Deck<Step>& steps);
    Caller as(const QString& name) const { return m_scene.site().as(name); }
    static QString describe(const Parcel& parcel);
    void note(const QString& kind, const QString& details = {});
    void expect(bool isSo, const QString& otherwise) const;
    void await(const std::function<bool()>& isSo, const QString& otherwise) const;
    void agree(const QString& kind, bool mustBeAccepted, const Result<>& outcome);

    Dice m_dice;
    // clang-format off
    Deck<Step> m_steps{
        {11, &Walk::run}, {2, &Walk::runTwin}, {1, &Walk::tryWalls}, {1, &Walk::widenPolicyUnderSession},
        {1, &Walk::pauseStuckTask}, {13, &Walk::approve}, {7, &Walk::approveFalsely},
        {10, &Walk::approveRegardless}, {7, &Walk::approveTooLate}, {2, &Walk::approveByHalves},
        {1, &Walk::decideAfterBackup}, {10, &Walk::relayAny}, {6, &Walk::judge}, {3, &Walk::settleUncertain},
        {2, &Walk::changePolicy}, {1, &Walk::toggleRole}, {1, &Walk::moveClock}, {1, &Walk::crash},
        {1, &Walk::fillDisk}, {1, &Walk::restore}};
    Deck<Step> m_stepsInPause{
        {3, &Walk::togglePause}, {1, &Walk::run}, {1, &Walk::approveRegardless}, {1, &Walk::relayAny},
        {1, &Walk::judge}, {1, &Walk::settleUncertain}};
    Deck<Step> m_stepsOnFullDisk{
        {1, &Walk::run}, {1, &Walk::approve}, {2, &Walk::judge}, {1, &Walk::togglePause},
        {1, &Walk::toggleRole}, {1, &Walk::crash}, {1, &Walk::backUp}};
    /// With whether it is faulty.
    Deck<std::pair<Kind, bool>> m_errands{
        {1, {Kind::Report, true}}, {1, {Kind::Unreadable, true}}, {1, {Kind::Set, true}}, {1, {Kind::Mail, true}},
        {1, {Kind::StrayMail, false}}, {1, {Kind::Call, true}}, {2, {Kind::Prices, false}},
        {1, {Kind::Prices, true}}, {1, {Kind::Payroll, false}}, {1, {Kind::Payroll, true}}};
    Deck<Kind> m_approved{{4, Kind::Report}, {2, Kind::Set}, {4, Kind::Mail}, {4, Kind::Call}};
    Deck<Kind> m_spoilt{{2, Kind::Report}, {2, Kind::Set}, {1, Kind::Mail}, {1, Kind::Call}};
    /// A part of the statement, or a signer who has no say.
    Deck<const char*> m_forgeries{
        {1, "digest"}, {1, "findings"}, {1, "destination"}, {1, "effect"}, {1, "signature"}, {1, "outsider"},
        {1, "security"}};
    Deck<Upset> m_upsets{
        {1, Upset::Revocation}, {1, Upset::Rejection}, {1, Upset::NewPolicy}, {1, Upset::Pause},
        {1, Upset::LostRole}, {1, Upset::Expiry}, {1, Upset::Restore}};
    Deck<Mishap> m_mishapsOfFiles{{2, Mishap::None}, {1, Mishap::Rot}};
    Deck<Mishap> m_mishapsOfActions{
        {1, Mishap::None}, {1, Mishap::LostAnswer}, {2, Mishap::Rot}, {1, Mishap::Crash}, {1, Mishap::Pause}};
    Deck<bool> m_coin{{1, false}, {1, true}};
    // clang-format on
    Scene m_scene;
    Model m_model;
    std::vector<Made> m_made; ///< By the model's numbers.
    std::vector<Pocketed> m_pocket;
    QMap<QString, QString> m_lastOffered; ///< Each effect's destination.
    QString m_backup;
    QString m_checkpoint; ///< The last that was seen of this log.
    QStringList m_history;
    QMap<QString, int> m_tally;
};

} // namespace countersign::test
