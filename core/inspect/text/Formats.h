#pragma once

#include "inspect/text/SourceText.h"

namespace countersign {

/// Checks what the text means. Its lines are shown and searched afterwards, whatever it makes of them.
using TextReader = Result<> (*)(SourceText& source, Reading& reading);

/// Null for plain text and tables, and for a type that has no reader.
TextReader readerOfText(const QString& type);
Result<> readSourceText(Reading& reading, Encoding encoding, TextReader reader);

Result<> readJson(SourceText& source, Reading& reading);
Result<> readHtml(SourceText& source, Reading& reading);
Result<> readMarkdown(SourceText& source, Reading& reading);
Result<> readSvg(SourceText& source, Reading& reading);

} // namespace countersign
