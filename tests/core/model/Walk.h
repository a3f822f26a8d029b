#pragma once

#include "Model.h"
#include "support/Receivers.h"

#include <QRandomGenerator>

namespace countersign::test {

/// Does the same random things to a real executor and to the model. Where they part, it throws, with every
/// step that led there.
class Walk {
public:
    explicit Walk(quint32 seed);

    void step();
    /// The receivers, every file's state, the other tenant's view and the log.
    void compareAll();

    /// How often each kind of step was accepted, and how often refused.
    const QMap<QString, int>& tally() const { return m_tally; }

private:
    struct Pocketed {
        Model::Signature signature;
        QByteArray envelope;
    };

    void run();
    void sign();
    void approve();
    void relayAny();
    void judge();
    void changePolicy();
    void togglePause();
    void toggleRole();
    void moveClock();
    void turnClockBack();
    void crash();
    void backUp();
    void restore();

    void relay(const Pocketed& pocketed);
    void forge(Statement& statement);
    void compareReceivers();
    /// One of the latest, as a rule. -1 if the executor should have none.
    int pickFile();
    bool chance(int inHowMany) { return m_random.bounded(inHowMany) == 0; }
    QString policyText() const;
    /// Dated by the executor's clock.
    QByteArray signedBy(const QString& person, Statement statement) const;
    void change(const QString& person, Action action, const QString& tenant, const QByteArray& document);
    void note(const QString& kind, const QString& details = {});
    void expect(bool isSo, const QString& otherwise) const;
    void agree(const QString& kind, bool mustBeAccepted, const Result<>& outcome);

    QRandomGenerator m_random;
    Receivers m_to;
    Installation m_site;
    Model m_model;
    QStringList m_ids; ///< By the model's numbers, as are the contents.
    QByteArrayList m_contents;
    std::vector<Pocketed> m_pocket;
    QStringList m_history;
    QMap<QString, int> m_tally;
    QString m_backup;
};

} // namespace countersign::test
