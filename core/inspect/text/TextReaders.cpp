#include "inspect/text/TextReaders.h"

namespace countersign {

Result<> readScript(SourceText& source, ReaderContext& context)
{
    context.report("active.script",
                   source.placeAt(0).saying(
                       "This is a script. Whoever runs it can be made to do anything, so read all of it."));
    return {};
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
