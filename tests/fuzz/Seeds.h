#pragma once

#include "inspect/draw/Convert.h"

#include <QByteArrayList>

namespace countersign::test {

/// Small files that have much in them, for the targets of several families. They are as Unpacked.h has them.

/// One small page, with a font /F, a form /X, a picture /I and a graphics state /G to draw with.
QByteArray pageOfContent(const QByteArray& content, const QByteArray& form = {});

/// Converters are not ours to fuzz. Whatever is asked for, this one gives the same page.
ConverterScope convertingToOnePage();

QByteArrayList pdfSeeds();
QByteArrayList officeSeeds();

} // namespace countersign::test
