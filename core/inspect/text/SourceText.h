#pragma once

#include "inspect/ReaderContext.h"
#include "inspect/text/Encoding.h"

#include <map>

namespace countersign {

/// A file that is shown as it was written, held in memory as UTF-8 with LF for each line break.
class SourceText {
public:
    static Result<SourceText> read(const Source& file, Encoding encoding);

    std::string_view text() const { return viewOf(m_bytes); }
    /// Only the place: "line 12".
    Finding placeAt(size_t offset) const;
    void markHidden(size_t begin, size_t end);

    /// Gives every line to the reviewer, coloured by `type`, and searches it as it stands.
    Result<> show(ReaderContext& context, const QString& type) const;

private:
    SourceText() = default;
    std::string_view lineAt(size_t index) const;
    Line markedLine(size_t begin, size_t end, const QString& type) const;

    QByteArray m_bytes;
    std::vector<size_t> m_starts; ///< Of each line.
    std::vector<qint64> m_shownAs; ///< The preview's line for each, as a long one takes several.
    std::map<size_t, size_t> m_hidden;
};

} // namespace countersign
