#include "review/SeenFiles.h"

namespace countersign::ui {

void SeenFiles::noteShown(const ArtifactView& file)
{
    if (has(file))
        return;
    m_sights.insert(file.id, new Sight{digestOf(file.findings)});
    emit changed();
}

bool SeenFiles::has(const ArtifactView& file) const
{
    const Sight* sight = m_sights.object(file.id);
    return sight && sight->findings == digestOf(file.findings);
}

void SeenFiles::setCaveat(const ArtifactId& id, const QString& caveat)
{
    if (Sight* sight = m_sights.object(id))
        sight->caveat = caveat;
}

QString SeenFiles::caveatOf(const ArtifactId& id) const
{
    const Sight* sight = m_sights.object(id);
    return sight ? sight->caveat : QString();
}

void SeenFiles::toggleLeftOut(const ArtifactId& id)
{
    if (!m_leftOut.remove(id))
        m_leftOut.insert(id);
    emit changed();
}

} // namespace countersign::ui
