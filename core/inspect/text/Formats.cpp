#include "inspect/text/Formats.h"

#include "inspect/FileType.h"

namespace countersign {
namespace {

Result<> readScript(SourceText& source, ReaderContext& context)
{
    context.report("active.script",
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

Result<> readSourceText(ReaderContext& context, Encoding encoding, TextReader reader)
{
    SourceText source = TRY(SourceText::read(context.file, encoding));
    context.inspection.savedAs = nameOf(encoding);
    auto outcome = reader(source, context);
    TRY(source.show(context, context.inspection.mediaType));
    return outcome;
}

} // namespace countersign
