#include "inspect/Readers.h"

#include "inspect/FileType.h"
#include "inspect/Formats.h"
#include "inspect/archive/Archives.h"
#include "inspect/draw/DrawnSheets.h"
#include "inspect/office/CompoundFile.h"
#include "inspect/office/Converted.h"
#include "inspect/office/Documents.h"
#include "inspect/office/OdfPackage.h"
#include "inspect/table/TableCheck.h"
#include "inspect/text/JsonSchema.h"
#include "inspect/workbook/SheetCheck.h"

namespace countersign {
namespace {

void noteChecksOfRichFile(ReaderContext& context)
{
    context.inspection.checks << "hidden" << "link" << "active";
}

void reportUnsupported(ReaderContext& context)
{
    context.reportOfWholeFile("uninspected.unsupported",
                              QString("Countersign cannot look inside %1. Ask for it as a PDF, a picture, a "
                                      "workbook or text.")
                                  .arg(context.inspection.mediaType));
}

Result<> readOpaque(ReaderContext& context, const QByteArray& start)
{
    if (isFinderLeftover(start) && context.file.size <= 64 * kKiB) {
        context.inspection.mediaType = "application/applefile";
        context.reportOfWholeFile("hidden.metadata",
                                  "A Mac added this note of a file's or folder's properties.");
        return searchRawBytes(context);
    }
    const QString type = sniffType(start);
    // libmagic calls some files with control characters text.
    const bool isTrusted = !type.startsWith("text/") && !isReadable(type);
    context.settleType(isTrusted ? type : kOctetStream);
    if (isProgram(start))
        context.reportOfWholeFile("active.executable", "This is a program, or a shortcut that starts one.");
    reportUnsupported(context);
    return searchRawBytes(context);
}

Result<> readText(ReaderContext& context, Encoding encoding)
{
    const QString named
        = context.inclusion == Inclusion::Archived ? typeByName(context.file.name) : kPlainText;
    const QString type = typeOfText(TRY(decodeBlock(context.file, encoding, 0)), named);
    if (const Format* format = formatOf(type); format && format->readText) {
        context.settleType(type);
        noteChecksOfRichFile(context);
        return readSourceText(context, encoding, format->readText);
    }
    if (type != kPlainText) {
        context.settleType(type);
        reportUnsupported(context);
        return checkPlainText(context, encoding);
    }
    if (named.isEmpty())
        context.reportOfWholeFile("uninspected.unsupported",
                                  "Its name says that it is of a type that Countersign cannot check.");
    if (isTableType(named) || isTableType(context.rule.type) || context.rule.describesTable())
        return checkTable(context, encoding);
    context.settleType(kPlainText);
    return checkPlainText(context, encoding);
}

Result<> readByType(ReaderContext& context)
{
    const QByteArray start = TRY(context.file.read(0, kBlockBytes));
    const Format* format = formatOf(typeBySignature(start, context.file.name));
    if (!format) {
        const auto encoding = TRY(detectEncoding(context.file));
        return encoding ? readText(context, *encoding) : readOpaque(context, start);
    }
    if (!format->isContainer)
        context.settleType(format->type);
    TRY(format->read(context));
    if (!context.findings.has("uninspected.unsupported"))
        noteChecksOfRichFile(context);
    return {};
}

} // namespace

Result<> readZipContainer(ReaderContext& context)
{
    // Until its parts say otherwise, it is what its name says.
    const QString named = typeByName(context.file.name);
    context.inspection.mediaType = named.startsWith("application/vnd.") && named != kXls ? named : kZip;
    const Zip zip = TRY(Zip::open(context.file));
    if (const auto book = TRY(Workbook::open(zip))) {
        TRY(checkWorkbook(*book, context));
        if (context.needsFindings() && book->mayHaveDrawings && hasDrawings(zip))
            checkWhatCoversCells(context);
        return {};
    }
    if (const QString type = odfTypeOf(zip); type == kOdt || type == kOdp) {
        context.settleType(type);
        return readOpenDocument(zip, context);
    }
    const Package package = TRY(Package::open(zip));
    if (const QString type = documentTypeOf(package); !type.isEmpty()) {
        context.settleType(type);
        return readDocument(package, context);
    }
    if (const QString other = otherPackageTypeOf(package); !other.isEmpty()) {
        context.settleType(other);
        reportUnsupported(context);
    } else {
        context.settleType(kZip);
    }
    return readZipArchive(zip, context);
}

Result<> readCompoundFile(ReaderContext& context)
{
    if (const auto book = TRY(Workbook::open(context.file)))
        return readOldWorkbook(*book, context);
    const CompoundFile file = TRY(CompoundFile::open(context.file));
    if (file.hasMacros())
        context.reportOfWholeFile("active.macro", kHasMacros);
    if (file.isEncrypted())
        return encrypted();
    if (file.has("WordDocument") || file.has("PowerPoint Document"))
        return readOldDocument(context, file.has("WordDocument") ? kDoc : kPpt);
    return readOpaque(context, TRY(context.file.read(0, kBlockBytes)));
}

Result<> searchRawBytes(ReaderContext& context)
{
    return !context.needsFindings() ? Result<>() : context.file.readInChunks([&](QByteArrayView bytes) {
        context.leaks.searchBinary(viewOf(bytes), [] { return Finding{.where = "its bytes"}; });
        return Result<>();
    });
}

Result<> readContent(ReaderContext& context)
{
    TRY(readByType(context));
    if (std::ranges::any_of(std::array{"uninspected.limit", "uninspected.damaged", "uninspected.unsupported"},
                            [&](const char* code) { return context.findings.has(code); }))
        context.inspection.checks.removeAll("hidden");
    if (!context.rule.schema.isEmpty() && !context.inspection.checks.contains(kSchemaCheck))
        context.reportOfWholeFile(kSchemaCheck,
                                  "The policy gives a JSON Schema, and this could not be held to it.");
    if (context.rule.describesTable() && !context.inspection.checks.contains("active.formula"))
        context.reportOfWholeFile("schema.columns", "The policy declares columns, and this is not a table.");
    return {};
}

} // namespace countersign
