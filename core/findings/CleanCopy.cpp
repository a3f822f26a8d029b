#include "findings/CleanCopy.h"

#include "findings/MediaTypes.h"

#include <QStringList>

namespace countersign {

CleanCopyKind cleanCopyKindOf(const QString& mediaType)
{
    if (isWorkbook(mediaType))
        return CleanCopyKind::Values;
    return QStringList{kPdf, kPng, kJpeg, kSvg}.contains(mediaType) ? CleanCopyKind::Pixels
                                                                    : CleanCopyKind::None;
}

QString nameOfCleanCopy(const QString& name, const QString& mediaType)
{
    if (mediaType != kXls && mediaType != kSvg)
        return name;
    return name.left(name.lastIndexOf('.')) + (mediaType == kXls ? ".xlsx" : ".png");
}

} // namespace countersign
