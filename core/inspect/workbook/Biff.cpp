#include "inspect/workbook/Biff.h"

#include "inspect/Source.h"

#include <QtEndian>

namespace countersign {
namespace {

constexpr qsizetype kBiffHeaderBytes = 4;

} // namespace

BiffReader::BiffReader(QByteArrayView stream, qsizetype offset)
    : m_stream(stream)
    , m_at(offset)
    , m_end(offset)
{
}

Result<bool> BiffReader::next()
{
    do {
        m_type = typeAt(m_end);
        if (m_hasOverrun || !enterRecord() || (m_depth == 0 && m_type != biff::kBegin))
            return damaged("The workbook is damaged or cut short.");
        m_depth += (m_type == biff::kBegin ? 1 : 0) - (m_type == biff::kEnd ? 1 : 0);
    } while (m_depth > 1);
    return m_depth > 0;
}

int BiffReader::typeAt(qsizetype offset) const
{
    return offset + kBiffHeaderBytes <= m_stream.size() ? qFromLittleEndian<quint16>(m_stream.data() + offset)
                                                        : -1;
}

bool BiffReader::enterRecord()
{
    if (typeAt(m_end) < 0)
        return false;
    const qsizetype end = m_end + kBiffHeaderBytes + qFromLittleEndian<quint16>(m_stream.data() + m_end + 2);
    if (end > m_stream.size())
        return false;
    m_at = std::exchange(m_end, end) + kBiffHeaderBytes;
    return true;
}

quint8 BiffReader::takeByte()
{
    while (left() == 0 && !m_hasOverrun)
        m_hasOverrun = typeAt(m_end) != biff::kContinue || !enterRecord();
    return m_hasOverrun ? 0 : static_cast<quint8>(m_stream[m_at++]);
}

void BiffReader::skip(qint64 bytes)
{
    for (; bytes > 0 && !m_hasOverrun; --bytes)
        takeByte();
}

QString BiffReader::takeString(qsizetype length)
{
    const int flags = takeByte();
    const qint64 runs = (flags & 8) != 0 ? take<quint16>() : 0;
    const qint64 phoneticBytes = (flags & 4) != 0 ? take<quint32>() : 0;
    QString text;
    for (bool isWide = (flags & 1) != 0; text.size() < length && !m_hasOverrun;) {
        if (left() == 0) // Each continuation says afresh how wide its characters are.
            isWide = (takeByte() & 1) != 0;
        text += QChar(isWide ? take<quint16>() : quint16{takeByte()});
    }
    skip(4 * runs + phoneticBytes);
    return text.replace("\r\n", "\n").replace('\r', '\n');
}

} // namespace countersign
