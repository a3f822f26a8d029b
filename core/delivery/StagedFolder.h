#pragma once

#include "outbound/Delivery.h"

namespace countersign {

/// A folder that is filled where nobody else can see into it, and then appears by one rename. It is made
/// inside a hidden, private one, which goes with this object.
class StagedFolder {
public:
    /// `parent` must outlive it.
    StagedFolder(const File& parent, const QString& hiddenName);
    ~StagedFolder();
    Q_DISABLE_COPY_MOVE(StagedFolder)

    Result<> make();
    /// A new file in it, which the caller writes and syncs.
    Result<File> add(const QString& name, unsigned mode) const;
    /// Replaces nothing. After an error, nothing has appeared.
    Result<> publishAs(const QString& name, const Gate& gate) const;
    /// Clears away whatever has the hidden name. Another process that is still at work there then fails, and
    /// publishes no part.
    void discard() const;

private:
    const File& m_parent;
    QByteArray m_hiddenName;
    File m_hidden;
    File m_draft;
};

} // namespace countersign
