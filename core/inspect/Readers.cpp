#include "inspect/Readers.h"

#include "inspect/FileType.h"
#include "inspect/archive/Archives.h"
#include "inspect/image/Images.h"
#include "inspect/office/CompoundFile.h"
#include "inspect/office/Documents.h"
#include "inspect/pdf/Pdf.h"
#include "inspect/table/TableCheck.h"
#include "inspect/text/Formats.h"
#include "inspect/workbook/SheetCheck.h"

namespace countersign {
namespace {

void noteChecksOfRichFile(Reading& reading)
{
    reading.inspection.checks << "hidden" << "link" << "active";
}

Result<> searchRawBytes(Reading& reading)
{
    return !reading.needsFindings() ? Result<>() : reading.file.readInChunks([&](QByteArrayView bytes) {
        reading.leaks.searchBinary(viewOf(bytes), [] { return Finding{.where = "its bytes"}; });
        return Result<>();
    });
}

void reportUnsupported(Reading& reading)
{
    reading.reportOfWholeFile("uninspected.unsupported",
                              QString("Countersign cannot look inside %1. Ask for it as a PDF, a picture, a "
                                      "workbook or text.")
                                  .arg(reading.inspection.mediaType));
}

Result<> readOpaque(Reading& reading, const QByteArray& start)
{
    if (isFinderLeftover(start) && reading.file.size <= 64 * kKiB) {
        reading.inspection.mediaType = "application/applefile";
        reading.reportOfWholeFile("hidden.metadata",
                                  "A Mac added this note of a file's or folder's properties.");
        return searchRawBytes(reading);
    }
    const QString type = sniffType(start);
    // libmagic calls some files with control characters text.
    const bool isTrusted = !type.startsWith("text/") && !isReadable(type);
    reading.settleType(isTrusted ? type : kOctetStream);
    if (isProgram(start))
        reading.reportOfWholeFile("active.executable", "This is a program, or a shortcut that starts one.");
    reportUnsupported(reading);
    return searchRawBytes(reading);
}

Result<> readZipContainer(Reading& reading)
{
    // Until its parts say otherwise, it is what its name says.
    const QString named = typeByName(reading.file.name);
    reading.inspection.mediaType = named.startsWith("application/vnd.") && named != kXls ? named : kZip;
    const Zip zip = TRY(Zip::open(reading.file));
    if (const auto book = TRY(Workbook::open(zip)))
        return checkWorkbook(*book, reading);
    const Package package = TRY(Package::open(zip));
    if (const QString type = documentTypeOf(package); !type.isEmpty()) {
        reading.settleType(type);
        return readDocument(package, reading);
    }
    if (const QString other = otherPackageTypeOf(package); !other.isEmpty()) {
        reading.settleType(other);
        reportUnsupported(reading);
    } else {
        reading.settleType(kZip);
    }
    return readZipArchive(zip, reading);
}

Result<> readCompoundFile(Reading& reading, const QByteArray& start)
{
    if (const auto book = TRY(Workbook::open(reading.file))) {
        TRY(checkWorkbook(*book, reading));
        return searchRawBytes(reading);
    }
    if (TRY(CompoundFile::open(reading.file)).hasMacros())
        reading.reportOfWholeFile("active.macro", kHasMacros);
    return readOpaque(reading, start);
}

Result<> readText(Reading& reading, Encoding encoding)
{
    const QString named
        = reading.inclusion == Inclusion::Archived ? typeByName(reading.file.name) : kPlainText;
    const QString type = typeOfText(TRY(decodeBlock(reading.file, encoding, 0)), named);
    if (const TextReader reader = readerOfText(type)) {
        reading.settleType(type);
        noteChecksOfRichFile(reading);
        return readSourceText(reading, encoding, reader);
    }
    if (type != kPlainText) {
        reading.settleType(type);
        reportUnsupported(reading);
        return checkPlainText(reading, encoding);
    }
    if (named.isEmpty())
        reading.reportOfWholeFile("uninspected.unsupported",
                                  "Its name says that it is of a type that Countersign cannot check.");
    if (isTableType(named) || isTableType(reading.rule.type) || reading.rule.describesTable())
        return checkTable(reading, encoding);
    reading.settleType(kPlainText);
    return checkPlainText(reading, encoding);
}

Result<> readByType(Reading& reading)
{
    static const QMap<QString, Result<> (*)(Reading&)> readers{
        {kPdf, readPdf},         {kPng, readPng},       {kJpeg, readJpeg},       {kTar, readTar},
        {kGzip, readCompressed}, {kXz, readCompressed}, {kZstd, readCompressed}, {kBzip2, readCompressed}};
    const QByteArray start = TRY(reading.file.read(0, kBlockBytes));
    const QString type = typeBySignature(start, reading.file.name);
    if (type.isEmpty()) {
        const auto encoding = TRY(detectEncoding(reading.file));
        return encoding ? readText(reading, *encoding) : readOpaque(reading, start);
    }
    if (type == kCompoundFile)
        return readCompoundFile(reading, start);
    if (type != kZip)
        reading.settleType(type);
    TRY(readers.value(type, readZipContainer)(reading));
    if (!reading.findings.has("uninspected.unsupported"))
        noteChecksOfRichFile(reading);
    return {};
}

} // namespace

Result<> readContent(Reading& reading)
{
    TRY(readByType(reading));
    if (reading.rule.describesTable() && !reading.inspection.checks.contains("active.formula"))
        reading.reportOfWholeFile("schema.columns", "The policy declares columns, and this is not a table.");
    return {};
}

} // namespace countersign
