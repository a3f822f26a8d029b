#include "delivery/EventStream.h"

#include <utility>

namespace countersign {

QByteArrayList EventStream::add(QByteArrayView bytes)
{
    QByteArrayList events;
    for (const char byte : bytes) {
        if (std::exchange(m_followsReturn, byte == '\r') && byte == '\n')
            continue;
        if (byte == '\r' || byte == '\n')
            endLine(events);
        else
            m_line += byte;
    }
    return events;
}

void EventStream::endLine(QByteArrayList& events)
{
    QByteArray line = std::exchange(m_line, {});
    if (std::exchange(m_isFirstLine, false) && line.startsWith("\xEF\xBB\xBF"))
        line.remove(0, 3);
    if (line.isEmpty() && !m_data.isEmpty())
        events << std::exchange(m_data, {}).join('\n');
    else if (const QByteArrayView field = "data:"; line.startsWith(field))
        m_data << line.sliced(field.size() + (line.startsWith("data: ") ? 1 : 0));
}

} // namespace countersign
