#pragma once

#include "api/ArtifactView.h"
#include "findings/PreviewContent.h"
#include "findings/TableQuery.h"

namespace countersign {

// Artifacts, and what is in them.

struct GetArtifact {
    static constexpr const char* kName = "artifact.get";
    using Reply = ArtifactView;
    ArtifactId id;
};
DESCRIBE(GetArtifact, id)

struct ListOwnArtifacts {
    static constexpr const char* kName = "artifact.own";
    using Reply = ListPage<ArtifactView>;
    std::optional<Cursor> after;
    std::optional<TaskId> task;
    std::optional<ArtifactState> state;
};
DESCRIBE(ListOwnArtifacts, after, task, state)

struct ListReturned {
    static constexpr const char* kName = "returned.list";
    using Reply = ListPage<ArtifactView>;
    std::optional<Cursor> after;
};
DESCRIBE(ListReturned, after)

/// It permits nothing.
struct AskForDelivery {
    static constexpr const char* kName = "artifact.ask";
    using Reply = ArtifactView;
    ArtifactId id;
    QString effect;
};
DESCRIBE(AskForDelivery, id, effect)

/// What a preview needs of an inspection.
struct Outline : Inspection {
    QJsonObject toJson() const { return outline(); }
    static Outline fromJson(const QJsonObject& json) { return {Inspection::fromJson(json)}; }
};

/// An artifact or what a step kept, or a file within either.
struct FileInView {
    QString id;
    qint64 member = -1;

    bool operator==(const FileInView&) const = default;
};
DESCRIBE(FileInView, id, member)

struct GetOutline : FileInView {
    static constexpr const char* kName = "artifact.outline";
    using Reply = Outline;
};
DESCRIBE_DERIVED(GetOutline, FileInView)

struct GetRows : FileInView {
    static constexpr const char* kName = "artifact.rows";
    using Reply = Page;
    PageRequest page;
};
DESCRIBE_DERIVED(GetRows, FileInView, page)

struct LinePage {
    Lines lines;
};
DESCRIBE(LinePage, lines)

struct GetLines : FileInView {
    static constexpr const char* kName = "artifact.lines";
    using Reply = LinePage;
    PageRequest page;
};
DESCRIBE_DERIVED(GetLines, FileInView, page)

struct GetPicture : FileInView {
    static constexpr const char* kName = "artifact.picture";
    using Reply = Picture;
    PictureRequest picture;
};
DESCRIBE_DERIVED(GetPicture, FileInView, picture)

struct GetBytes : FileInView {
    static constexpr const char* kName = "artifact.bytes";
    using Reply = Frame;
    PageRequest page;
};
DESCRIBE_DERIVED(GetBytes, FileInView, page)

struct QueryTable : FileInView {
    static constexpr const char* kName = "artifact.query";
    using Reply = QueryResult;
    QueryRequest query;
};
DESCRIBE_DERIVED(QueryTable, FileInView, query)

} // namespace countersign
