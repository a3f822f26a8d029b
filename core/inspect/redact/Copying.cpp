#include "inspect/redact/Copying.h"

#include "base/Text.h"
#include "findings/MediaTypes.h"
#include "inspect/Check.h"
#include "inspect/FileType.h"
#include "inspect/archive/Zip.h"
#include "inspect/draw/DrawnSheets.h"
#include "inspect/office/Documents.h"
#include "inspect/office/OdfPackage.h"
#include "inspect/office/Package.h"
#include "inspect/redact/CellEraser.h"
#include "inspect/table/Layout.h"
#include "inspect/workbook/CleanWorkbook.h"

namespace countersign {
namespace {

/// A workbook's copy has no shapes, and would bring what they cover to light.
Result<> checkNoCellIsCovered(const Source& workbook)
{
    if (const auto zip = Zip::open(workbook); zip && !hasDrawings(*zip))
        return {};
    const Inspection seen = TRY(checkFile(workbook, {}, {}));
    // Of one that is too large to draw, the check can only warn, and names no place.
    const bool isTooLarge = !checkSheetsCanBeDrawn(seen);
    const auto isOfCover = [&](const Finding& finding) {
        const bool isCover
            = finding.code == "hidden.text" && (finding.page >= 0 || (isTooLarge && !finding.hasPlace()));
        return finding.member < 0
               && (isCover || finding.code == "uninspected.limit" || finding.code == "uninspected.damaged");
    };
    if (std::ranges::any_of(seen.findings, isOfCover))
        return damaged("A shape, a chart or a picture may cover some of its cells, which a copy would "
                       "uncover. Return it, and ask for a version without them.");
    return {};
}

Result<std::optional<FileCopy>> copyByType(const Copying& copying)
{
    const Source& file = copying.file;
    const QString type = typeBySignature(TRY(file.read(0, kKiB)), file.name);
    if (type.isEmpty() || type == kNotebook)
        return copyText(copying);
    if (type == kPdf)
        return FileCopy{type, TRY(copyPdf(copying))};
    if (isRaster(type))
        return TRY(copyPicture(copying, file, type));
    if (type == kTar)
        return FileCopy{type, TRY(copyTar(copying))};
    if (type != kZip && isArchiveType(type))
        return FileCopy{type, TRY(copyCompressed(copying, type))};
    if (const auto book = TRY(Workbook::open(file))) {
        TRY(checkNoCellIsCovered(file));
        FileCopy copy;
        CellEraser eraser(copying);
        copy.mediaType = TRY(writeCleanWorkbook(*book, eraser, appendingTo(copy.bytes)));
        return copy;
    }
    if (type != kZip)
        return std::nullopt;

    const Zip zip = TRY(Zip::open(file));
    const Package package = TRY(Package::open(zip));
    if (const QString document = documentTypeOf(package); !document.isEmpty() && !package.mainPart.isEmpty())
        return FileCopy{document, TRY(copyOfficeDocument(copying, package))};
    if (const QString own = odfTypeOf(zip); own == kOdt || own == kOdp)
        return FileCopy{own, TRY(copyOpenDocument(copying, zip))};
    if (!otherPackageTypeOf(package).isEmpty())
        return std::nullopt;
    return FileCopy{type, TRY(copyZip(copying, zip))};
}

} // namespace

ChunkSink CopyLedger::unpackingTo(QByteArray& bytes)
{
    return [this, keep = appendingTo(bytes)](QByteArrayView chunk) -> Result<> {
        return (roomToUnpack -= chunk.size()) < 0 ? expandsTooFar() : keep(chunk);
    };
}

std::vector<size_t> Copying::columnsAmong(const QStringList& headings, bool hasLetters) const
{
    std::vector<size_t> found;
    for (const QString& wanted : redaction.columns) {
        const size_t before = found.size();
        for (qsizetype column = 0; column < headings.size(); ++column) {
            if (headerKey(headings[column]) == headerKey(wanted))
                found.push_back(column);
        }
        for (qsizetype column = 0; hasLetters && found.size() == before && column < headings.size();
             ++column) {
            if (columnLetters(column) == wanted)
                found.push_back(column);
        }
        if (found.size() > before) {
            ledger.columns.insert(wanted);
            ++ledger.erasures;
        }
    }
    return found;
}

Result<std::optional<FileCopy>> Copying::member(const QString& name, const QByteArray& bytes) const
{
    constexpr int kDeepestCopy = 8;
    FileCopy unchanged{{}, bytes, name};
    const Redaction share = redaction.within(name);
    if (share.removals.empty() && share.words.isEmpty() && share.columns.isEmpty())
        return unchanged;
    if (depth >= kDeepestCopy)
        return pastLimit(QString("%1 files one inside another").arg(kDeepestCopy));

    const Source source = Source::of(name, bytes);
    const QString type = typeBySignature(bytes.left(kKiB), name);
    const qint64 erasures = ledger.erasures;
    const size_t pictured = ledger.pictured.size();
    auto copy = isRaster(type) && share.removals.empty() ? std::nullopt
                                                         : copyOf({source, share, ledger, depth + 1});

    // One that was chosen for a fault that no copy of it can mend is left out.
    const QString copyType = copy && *copy ? (*copy)->mediaType : QString();
    const bool mustGo
        = redaction.keepsOtherHidden && std::ranges::any_of(share.ownFindings(), [&](const Finding& finding) {
              Finding own = finding;
              own.member = -1;
              return !standsForTheRest(own) && (!canRemove(own, copyType) || (*copy)->bytes == bytes);
          });
    if (!mustGo && !copyType.isEmpty() && (!share.removals.empty() || ledger.erasures > erasures)) {
        for (size_t index = pictured; index < ledger.pictured.size(); ++index)
            ledger.pictured[index].page = -1;
        return copy;
    }
    ledger.pictured.resize(pictured);
    return mustGo ? std::nullopt : std::optional(unchanged);
}

Result<std::optional<FileCopy>> copyOf(const Copying& copying)
{
    std::optional<FileCopy> copy = TRY(copyByType(copying));
    if (copy)
        copy->name = nameOfCopy(copying.file.name, typeByName(copying.file.name), copy->mediaType);
    return copy;
}

} // namespace countersign
