// The inspector's readers, each through a check and then all that a reviewer can ask for.

#include "findings/MediaTypes.h"
#include "fuzz/BarePass.h"
#include "fuzz/Seeds.h"
#include "fuzz/Unpacked.h"
#include "inspect/Check.h"
#include "inspect/Readers.h"
#include "inspect/Rebuild.h"
#include "inspect/draw/Convert.h"
#include "inspect/query/QueriedTable.h"
#include "inspect/sources/SourceTables.h"
#include "inspect/table/Narrow.h"
#include "inspect/text/Css.h"
#include "inspect/text/WebPage.h"

namespace countersign::test {
namespace {

Result<> discard(QByteArrayView)
{
    return {};
}

void askAboutTable(const Source& file, const Inspection& seen)
{
    const ShownFile shown{file};
    const PageRequest wanted{0, 50, std::ssize(seen.tables) - 1};
    const auto page = shown.rows(seen.index, wanted);
    insist(!page || std::ssize(page->rows) <= wanted.count);
    const QueriedFile subject{shown, seen, wanted.table};
    if (auto queryTable = QueriedTable::of(subject, {}, {ComparedColumns{"item", "value"}}))
        queryTable->answer({wanted, {{{.text = "1"}}, RowMark::None, 1}, {}, "b"});
    const std::vector<WantedColumn> columns{{"item", {}}, {"value", {}}};
    if (const auto table = tableOf(file, {columns}))
        std::ignore = narrowTable(*table, columns, discard);
    if (seen.mediaType.startsWith("application/vnd."))
        std::ignore = writeCleanCopy(file, {}, discard);
}

/// A fault in a file is a finding, and never a failure.
void fuzzReader(const Source& file)
{
    const ConverterScope converter = convertingToOnePage();
    // With a confidential input, nearly all the time would go to Tesseract.
    const auto seen = checkFile(file, {}, {});
    insist(seen.has_value());
    for (const Line& line : ShownFile{file}.lines({0, 200}))
        insist(line.spans.empty() || line.spans.back().end() <= line.text.size());
    if (!seen->tables.empty())
        askAboutTable(file, *seen);
    if (seen->mediaType == kMail || seen->mediaType == kNotebook)
        std::ignore = webPageOf(file, seen->mediaType);
    if (!seen->members.empty())
        std::ignore
            = ShownFile::within(file, seen->pathTo(std::ssize(seen->members) - 1)).map(&ShownFile::outline);
}

/// With no converter, so that nothing is drawn.
void fuzzBareReader(const Source& file)
{
    const ConverterScope noConverter(nullptr);
    BarePass pass(file);
    std::ignore = readContent(pass);
}

void fuzzCss(const QByteArray& bytes)
{
    const QString css = QString::fromUtf8(bytes);
    StyleSheet sheet;
    sheet.add(forWideScreens(css));
    const QStringList above = StyleSheet::namesOf("div", "top", "a");
    const Declarations style = sheet.styleOf("p", "one", "b c", css.section('}', -1), &above);
    cssColour(style.value("color"));
    conceals(style);
    addressesIn(css);
}

QByteArrayList cssSeeds()
{
    return {R"(@import "a"; @media print { p { display: none } } #top > p.b, .c:hover { f\6f nt-size: .1em })"
            "/* a */ color: rgb(1 2 3 / 0); background: url(a) !important; opacity: 3%; left: -99in"};
}

/// Files are given the first of the extensions.
FuzzTarget readerOf(const QString& target, void (*fuzz)(const Source&), const QStringList& extensions,
                    const QByteArrayList& seeds = {"item,value\nbolt,1\n"})
{
    return {target,
            [fuzz, name = "sample." + extensions.front()](const QByteArray& bytes) {
                fuzz(Source::of(name, packed(bytes)));
            },
            [seeds] { return seeds; }, extensions};
}

} // namespace

std::vector<FuzzTarget> readerTargets()
{
    const QStringList documents{"docx", "docm", "pptx", "odt", "odp"};
    const QStringList pictures{"png", "jpg", "jpeg", "gif", "webp", "tiff", "picture"};
    return {{"css", fuzzCss, cssSeeds},
            readerOf("csv", fuzzReader, {"csv", "tsv", "txt", "py", "sh"}),
            readerOf("workbook", fuzzReader, {"xlsx", "xlsm", "ods"}),
            readerOf("xls", fuzzReader, {"xls", "doc", "ppt", "rtf", "emf"}),
            readerOf("office", fuzzReader, documents, officeSeeds()),
            readerOf("office-parts", fuzzBareReader, documents, officeSeeds()),
            readerOf("pdf", fuzzReader, {"pdf"}, pdfSeeds()),
            readerOf("picture", fuzzReader, pictures),
            readerOf("picture-parts", fuzzBareReader, pictures),
            readerOf("mail", fuzzReader, {"eml"}),
            readerOf("notebook", fuzzReader, {"ipynb"}),
            readerOf("patch", fuzzReader, {"patch", "diff"}),
            readerOf("archive", fuzzReader, {"zip", "tar", "gz", "tgz", "xz", "zst", "bz2"}),
            readerOf("html", fuzzReader, {"html"}),
            readerOf("markdown", fuzzReader, {"md"}),
            readerOf("json", fuzzBareReader, {"json", "jsonl"}),
            readerOf("xml", fuzzBareReader, {"xml", "svg"})};
}

} // namespace countersign::test
