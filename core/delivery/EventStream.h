#pragma once

#include <QByteArrayList>

namespace countersign {

/// Takes the data out of a stream of server-sent events, however its bytes are cut up.
class EventStream {
public:
    /// Gives that of each event which these bytes complete.
    QByteArrayList add(QByteArrayView bytes);

private:
    void endLine(QByteArrayList& events);

    QByteArray m_line;
    QByteArrayList m_data;
    bool m_followsReturn = false;
    bool m_isFirstLine = true;
};

} // namespace countersign
