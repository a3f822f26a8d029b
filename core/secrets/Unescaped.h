#pragma once

#include <QByteArray>

#include <cstdint>
#include <vector>

namespace countersign {

/// Text with the escapes of JSON, HTML and addresses undone, however they are mixed or nested. It is for
/// comparing with other such text, and not for reading: backslashes are dropped, since their number depends
/// on how often the text was quoted.
class Unescaped {
public:
    /// JSON within JSON is full of escaped quotes, line ends and tabs, which take time to undo.
    enum class QuotesAndLines : std::uint8_t { Undone, Left };

    explicit Unescaped(const QByteArray& written, QuotesAndLines common = QuotesAndLines::Undone);

    const QByteArray& text() const { return m_text; }
    bool differs() const { return !m_escapes.empty(); }
    /// Where the first `count` bytes of `text` end in what was written. That is never within an escape.
    qsizetype writtenLengthOf(qsizetype count) const;

private:
    struct Escape {
        qsizetype begin = 0;
        qsizetype end = 0;
        qsizetype writtenEnd = 0;
    };

    QByteArray m_text;
    std::vector<Escape> m_escapes;
};

} // namespace countersign
