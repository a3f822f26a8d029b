#pragma once

#include "client/Session.h"
#include "findings/Inspection.h"
#include "findings/Preview.h"
#include "findings/Study.h"

namespace countersign {

/// An artifact or what a step kept, or a file within either, as the executor shows it.
struct RemoteFile {
    QString artifactId;
    qint64 member = -1;

    /// For a member. An artifact's own outline comes with it.
    Result<Inspection> outline(Session& session) const;
    /// These two give all that was asked for, unless the file ends first.
    Result<Page> rows(Session& session, const PageRequest& wanted) const;
    Result<Lines> lines(Session& session, const PageRequest& wanted) const;
    Result<Picture> picture(Session& session, const PictureRequest& wanted) const;
    Result<QByteArray> bytes(Session& session, const PageRequest& wanted) const;

    /// With all the rows that were asked for, unless the query has no more.
    Result<StudyAnswer> study(Session& session, StudyRequest wanted) const;

    bool operator==(const RemoteFile&) const = default;

private:
    Result<Frame> ask(Session& session, const QString& op, QJsonObject arguments) const;
};

/// A step, with the outline of what it kept if this person may see that.
Result<QJsonObject> fetchWholeStep(Session& session, const QString& id);

} // namespace countersign
