#include "base/Codec.h"

namespace countersign::codec {

QString keyOf(const char* field)
{
    QString key;
    for (const QChar letter : QString(field))
        key += letter.isUpper() ? QString('_') + letter.toLower() : QString(letter);
    return key;
}

Failure notA(const char* kind)
{
    return fail(ErrorCode::Usage, QString("This must be %1.").arg(kind));
}

} // namespace countersign::codec
