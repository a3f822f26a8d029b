#pragma once

#include "api/ArtifactView.h"

#include <QCache>
#include <QObject>
#include <QSet>

namespace countersign::ui {

/// Which files this console has really shown, and which of them the reviewer has left out of their set.
class SeenFiles : public QObject {
    Q_OBJECT

public:
    using QObject::QObject;

    void noteShown(const ArtifactView& file);
    /// A file counts only with the findings that it was shown with.
    bool has(const ArtifactView& file) const;
    /// What of a seen file was not shown.
    void setCaveat(const ArtifactId& id, const QString& caveat);
    QString caveatOf(const ArtifactId& id) const;

    void toggleLeftOut(const ArtifactId& id);
    bool isLeftOut(const ArtifactId& id) const { return m_leftOut.contains(id); }

signals:
    void changed();

private:
    struct Sight {
        Digest findings;
        QString caveat;
    };
    QCache<ArtifactId, Sight> m_sights{2000};
    QSet<ArtifactId> m_leftOut;
};

} // namespace countersign::ui
