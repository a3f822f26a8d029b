#include "inspect/text/Formats.h"

#include "inspect/FileType.h"

namespace countersign {
namespace {

Result<> readScript(SourceText& source, Reading& reading)
{
    reading.report("active.script",
                   source.placeAt(0).saying(
                       "This is a script. Whoever runs it can be made to do anything, so read all of it."));
    return {};
}

} // namespace

TextReader readerOfText(const QString& type)
{
    static const QMap<QString, TextReader> readers{{kJson, readJson},
                                                   {kJsonLines, readJson},
                                                   {kHtml, readHtml},
                                                   {kMarkdown, readMarkdown},
                                                   {kSvg, readSvg}};
    return isScriptType(type) ? readScript : readers.value(type);
}

Result<> readSourceText(Reading& reading, Encoding encoding, TextReader reader)
{
    SourceText source = TRY(SourceText::read(reading.file, encoding));
    reading.inspection.savedAs = nameOf(encoding);
    auto outcome = reader(source, reading);
    TRY(source.show(reading, reading.inspection.mediaType));
    return outcome;
}

} // namespace countersign
