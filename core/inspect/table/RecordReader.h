#pragma once

#include "inspect/Utf8.h"
#include "inspect/text/Encoding.h"

#include <QStringList>

#include <string>
#include <string_view>
#include <vector>

namespace countersign {

constexpr qint64 kMaxRecordBytes = kMiB;
constexpr size_t kMaxColumns = 16'384;

struct Dialect {
    Encoding encoding = Encoding::Utf8;
    char separator
        = '\0'; ///< With none, the file is plain text: each line is one field, and quotes are text.
    bool skipsSpaces = false; ///< Those that begin a field.
};

/// A place in a file from which reading can go on.
struct Position {
    qint64 block = 0;
    qint64 offset = 0;
    qint64 line = 1;
    qint64 row = 1; ///< As a spreadsheet counts, for which a line break inside a value starts none.
};

/// One row, in UTF-8, with LF for any line break inside a field.
class Record {
public:
    size_t size() const { return m_fields.size(); }
    /// Empty past the last field.
    [[gnu::always_inline]] std::string_view operator[](size_t column) const
    {
        if (column >= m_fields.size())
            return {};
        return {m_bytes.data() + m_fields[column].begin, m_fields[column].end - m_fields[column].begin};
    }
    /// How many fields there are, up to the last that is not blank.
    [[gnu::always_inline]] size_t extent() const
    {
        size_t count = size();
        while (count > 0 && trimmed((*this)[count - 1]).empty())
            --count;
        return count;
    }
    QStringList texts() const;

    /// Whether text follows a quote that spanned fields or lines: the sign of two stray quotes pairing up.
    bool hasStrayQuote() const { return m_hasStrayQuote; }

    /// Whether text follows any closing quote, as it does when a file is split at the wrong separator.
    bool hasLooseQuote() const { return m_hasLooseQuote; }
    bool spansLines() const { return m_spansLines; }

    /// For building one from a sheet: fields are set from left to right, and those passed over are empty.
    void restart(qint64 line);
    void set(size_t column, std::string_view text);
    void renumber(qint64 line) { m_start.line = m_start.row = line; }

    /// All its fields, perhaps with what separated them.
    std::string_view bytes() const { return m_bytes; }
    const Position& start() const { return m_start; }

private:
    friend class RecordReader;
    struct Field {
        quint32 begin = 0;
        quint32 end = 0;
    };

    void addField(size_t begin, size_t end)
    {
        m_fields.push_back({static_cast<quint32>(begin), static_cast<quint32>(end)});
    }

    std::string m_bytes;
    std::vector<Field> m_fields;
    Position m_start;
    bool m_hasStrayQuote = false;
    bool m_hasLooseQuote = false;
    bool m_spansLines = false;
};

/// Reads separated values as spreadsheets do: RFC 4180, with any line ending, and with a quote in the middle
/// of a field taken as text.
class RecordReader {
public:
    RecordReader(const Source& source, Dialect dialect, Position from = {});

    /// The next record, valid until the next call, or null at the end. Tables' blank rows are passed over.
    Result<const Record*> next();
    Position position() const { return {m_block, m_offset, m_line, m_row}; }

private:
    // After a fault, these act as if the file had ended. A Result from each would cost more than their work.
    bool hasMore() { return m_offset < m_text.size() || loadBlock(); }
    bool loadBlock();
    char peek();
    void readQuoted();
    char readUntil(char wanted);
    void passLineBreak(char first);
    bool readSimpleRecord();
    void readRecord();
    void stopWith(const Failure& fault);

    const Source& m_source;
    Dialect m_dialect;
    QByteArray m_text;
    bool m_loaded = false;
    qint64 m_block;
    qint64 m_offset;
    qint64 m_line;
    qint64 m_row;
    Record m_record;
    std::optional<Error> m_fault;
};

/// Calls `visit` with each remaining record, until one fails.
template <class Visit>
Result<> forEachRecord(RecordReader& reader, Visit visit)
{
    for (;;) {
        const Record* record = TRY(reader.next());
        if (!record)
            return {};
        TRY(visit(*record));
    }
}

} // namespace countersign
