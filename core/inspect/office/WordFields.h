#pragma once

#include <QString>

namespace countersign {

/// What a field in a Word document does.
enum class WordField : std::uint8_t {
    Other,
    Program,
    OtherFile, ///< It takes its result from another file or a database.
    Picture, ///< It fetches one.
    Link,
    Bookmark, ///< A link to a place in the document.
};

WordField kindOfWordField(const QString& instruction);

} // namespace countersign
