#include "inspect/table/RecordReader.h"

#include "base/Units.h"
#include "inspect/FindAnyOf.h"

namespace countersign {
namespace {

constexpr char kEnd = '\0'; // Text never holds one.

Failure rowTooLong(const Record& row)
{
    return faultAt(row.start().line,
                   QString("this row is longer than the limit of %1, or a quote in it is never closed.")
                       .arg(describeSize(kMaxRecordBytes)),
                   ErrorCode::LimitOutput);
}

Failure rowTooWide(const Record& row)
{
    return faultAt(row.start().line,
                   QString("this row has more than the limit of %1.").arg(counted(kMaxColumns, "column")),
                   ErrorCode::LimitOutput);
}

} // namespace

QStringList Record::texts() const
{
    QStringList fields;
    for (size_t column = 0; column < size(); ++column)
        fields.append(toQString((*this)[column]));
    return fields;
}

void Record::restart(qint64 line)
{
    m_bytes.clear();
    m_fields.clear();
    m_start = {.line = line, .row = line};
}

void Record::set(size_t column, std::string_view text)
{
    m_fields.resize(column);
    addField(m_bytes.size(), m_bytes.size() + text.size());
    m_bytes += text;
}

RecordReader::RecordReader(const Source& source, Dialect dialect, Position from)
    : m_source(source)
    , m_dialect(dialect)
    , m_block(from.block)
    , m_offset(from.offset)
    , m_line(from.line)
    , m_row(from.row)
{
}

Result<const Record*> RecordReader::next()
{
    while (hasMore()) {
        m_record.m_start = position();
        m_record.m_hasStrayQuote = m_record.m_hasLooseQuote = m_record.m_spansLines = false;
        ++m_row;
        if (!readSimpleRecord())
            readRecord();
        if (!m_fault && (m_dialect.separator == '\0' || m_record.extent() > 0))
            return &m_record;
    }
    if (m_fault)
        return Failure(*m_fault);
    return nullptr;
}

void RecordReader::stopWith(const Failure& fault)
{
    if (!m_fault)
        m_fault = fault.value();
    m_text.clear();
}

/// Whether there is then a byte at m_offset.
bool RecordReader::loadBlock()
{
    while (!m_fault && m_offset >= m_text.size()) {
        if (m_loaded) {
            if ((m_block + 1) * kBlockBytes >= m_source.size)
                return false;
            ++m_block;
            m_offset = 0;
        }
        m_loaded = true;
        if (auto text = decodeBlock(m_source, m_dialect.encoding, m_block))
            m_text = std::move(*text);
        else
            stopWith(Failure(text.error()));
    }
    return !m_fault;
}

inline char RecordReader::peek()
{
    return hasMore() ? m_text.at(m_offset) : kEnd;
}

/// Copies text into the record up to `wanted`, a line break or the end, and passes over that.
inline char RecordReader::readUntil(char wanted)
{
    while (hasMore()) {
        const std::string_view rest = viewOf(m_text).substr(m_offset);
        const size_t length = findAnyOf(rest, wanted, '\n', '\r');
        if (length > 0)
            m_record.m_bytes += rest.substr(0, length);
        m_offset += static_cast<qint64>(length);
        if (std::ssize(m_record.m_bytes) > kMaxRecordBytes) {
            stopWith(rowTooLong(m_record));
        } else if (length < rest.size()) {
            ++m_offset;
            return rest[length];
        }
    }
    return kEnd;
}

void RecordReader::passLineBreak(char first)
{
    ++m_line;
    if (first == '\r' && peek() == '\n')
        ++m_offset;
}

void RecordReader::readQuoted()
{
    const qint64 openedOn = m_line;
    ++m_offset;
    for (char stop = 0; (stop = readUntil('"')) != kEnd;) {
        if (stop != '"') {
            passLineBreak(stop);
            m_record.m_bytes += '\n';
            m_record.m_spansLines = true;
        } else if (peek() == '"') {
            ++m_offset;
            m_record.m_bytes += '"';
        } else {
            return;
        }
    }
    stopWith(faultAt(openedOn, "a quote opens here and is never closed. The file may be cut short."));
}

/// Most rows lie within one block, and have quotes only round whole values on one line. Those are taken
/// sixteen bytes at a time, and copied once. For any other, this reads nothing and returns false.
bool RecordReader::readSimpleRecord()
{
    constexpr size_t kLanes = 16;
    const char separator = m_dialect.separator;
    if (separator == '\0' || m_dialect.skipsSpaces)
        return false;

    const std::string_view rest = viewOf(m_text).substr(m_offset);
    const char* text = rest.data();
    m_record.m_fields.clear();
    size_t begin = 0;
    size_t quotes = 0; // Of the field in hand: 1 while it is open, and 2 once it is closed.
    for (size_t lanes = 0; lanes + kLanes < rest.size(); lanes += kLanes) {
        for (unsigned mask = maskOfAny(text + lanes, separator, '"', '\n', '\r'); mask != 0;
             mask &= mask - 1) {
            const size_t at = lanes + std::countr_zero(mask);
            const char stop = text[at];
            if (stop == '"') {
                if (quotes == 1 && text[at + 1] != separator && text[at + 1] != '\n' && text[at + 1] != '\r')
                    return false;
                quotes += quotes == 1 || at == begin ? 1 : 0;
            } else if (quotes != 1) {
                m_record.addField(begin + quotes / 2, at - quotes / 2);
                begin = at + 1;
                quotes = 0;
                if (stop == separator)
                    continue;
                if (m_record.size() > kMaxColumns)
                    return false;
                m_record.m_bytes.assign(text, at);
                m_offset += static_cast<qint64>(begin);
                passLineBreak(stop);
                return true;
            } else if (stop != separator) {
                return false;
            }
        }
    }
    return false;
}

void RecordReader::readRecord()
{
    m_record.m_bytes.clear();
    m_record.m_fields.clear();

    const char separator = m_dialect.separator;
    char stop = kEnd;
    do {
        while (m_dialect.skipsSpaces && peek() == ' ')
            ++m_offset;
        const size_t begin = m_record.m_bytes.size();
        if (separator != '\0' && peek() == '"')
            readQuoted();
        const size_t quotedEnd = m_record.m_bytes.size();
        stop = readUntil(separator);
        if (quotedEnd > begin && !trimmed(m_record.bytes().substr(quotedEnd)).empty()) {
            m_record.m_hasLooseQuote = true;
            if (m_record.m_bytes.find_first_of({separator, '\n'}, begin) < quotedEnd)
                m_record.m_hasStrayQuote = true;
        }
        m_record.addField(begin, m_record.m_bytes.size());
        if (m_record.size() > kMaxColumns)
            stopWith(rowTooWide(m_record));
    } while (stop != kEnd && stop == separator);
    if (stop != kEnd)
        passLineBreak(stop);
}

} // namespace countersign
