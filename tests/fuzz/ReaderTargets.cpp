// The inspector's readers, each through a check and then all that a reviewer can ask for.

#include "fuzz/Targets.h"
#include "inspect/Check.h"
#include "inspect/Rebuild.h"
#include "inspect/query/QueriedTable.h"
#include "inspect/table/Narrow.h"
#include "inspect/workbook/WorkbookRows.h"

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
    if (const auto table = tableOf(file, {}, columns))
        std::ignore = narrowTable(*table, columns, discard);
    if (seen.mediaType.startsWith("application/vnd."))
        std::ignore = writeCleanCopy(file, discard);
}

/// A fault in a file is a finding, and never a failure.
void fuzzReader(const Source& file)
{
    const ContentRule rule{.guards = {{"staff", {{"account", {}}}, {"account"}}}};
    const auto seen
        = checkFile(file, rule, {Source::of(rule.guards[0].original(), "account\nAC-7731-90412\n84250.5")});
    insist(seen.has_value());
    for (const Line& line : ShownFile{file}.lines({0, 200}))
        insist(line.spans.empty() || line.spans.back().end() <= line.text.size());
    if (!seen->tables.empty())
        askAboutTable(file, *seen);
    if (!seen->members.empty())
        std::ignore
            = ShownFile::within(file, seen->pathTo(std::ssize(seen->members) - 1)).map(&ShownFile::outline);
}

/// The file is tried under each of `names`, where its name and not its content chooses the reader.
FuzzTarget readerOf(const QString& target, const QStringList& extensions, const QStringList& names = {})
{
    return {target,
            [names = names.isEmpty() ? extensions.first(1) : names](const QByteArray& bytes) {
                for (const QString& extension : names)
                    fuzzReader(Source::of("sample." + extension, bytes));
            },
            [] { return QByteArrayList{"item,value\nbolt,1\n"}; }, extensions};
}

} // namespace

std::vector<FuzzTarget> readerTargets()
{
    return {readerOf("csv", {"csv", "tsv", "txt"}),
            readerOf("workbook", {"xlsx", "xlsm", "ods"}),
            readerOf("xls", {"xls", "doc"}),
            readerOf("office", {"docx", "docm", "pptx", "odt", "odp"}),
            readerOf("pdf", {"pdf"}),
            readerOf("picture", {"png", "jpg", "jpeg"}),
            readerOf("archive", {"zip", "tar", "gz", "tgz", "xz", "zst", "bz2"}),
            readerOf("markup", {"html", "md", "svg", "xml", "json", "jsonl", "py", "sh"},
                     {"html", "md", "json"})};
}

} // namespace countersign::test
