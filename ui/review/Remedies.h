#pragma once

#include "review/Desk.h"

namespace countersign::ui {

/// What can be done about findings: a copy without them, or a change to the policy.
class Remedies : public QObject {
public:
    explicit Remedies(Desk& desk);

    /// The clean copy and the redaction.
    QList<QAction*> commands() const { return {m_copy, m_redact}; }
    QString objectionToCopying(const Review& review) const;
    /// With nothing to leave out, it is a clean copy.
    void makeCopy(const Omissions& omissions);

private:
    /// Nothing while the file on show cannot be acted on.
    const ArtifactView* file() const;
    void redact(const ArtifactView& original);
    void announceCopy(const QString& name, const Result<ArtifactView>& copy);
    void proposeException(qint64 finding);
    void pin(const ProvenField& field);
    void stopChecking();

    Desk& m_desk;
    CommandAction* m_copy = nullptr;
    CommandAction* m_redact = nullptr;
    bool m_isCopying = false;
};

} // namespace countersign::ui
