// Writing copies, of every format that has one.

#include "fuzz/Seeds.h"
#include "fuzz/Targets.h"
#include "fuzz/Unpacked.h"
#include "inspect/Check.h"
#include "inspect/Rebuild.h"

#include <QJsonDocument>

namespace countersign::test {
namespace {

Redaction cleaningOf(const Source& file)
{
    Redaction clean;
    for (const Finding& finding : checkFile(file, {}, {}).value_or(Inspection()).findings) {
        if (finding.member < 0 && isLeftOutByCleaning(finding.code))
            clean.removals.push_back({finding});
    }
    return clean;
}

/// Its length chooses its name and what is to go, so that each run makes one copy.
void fuzzCopy(const QByteArray& bytes)
{
    static const QStringList names{"a.csv", "a.json", "a.html", "a.md"};
    const ConverterScope converter = convertingToOnePage();
    const Source file = Source::of(names[bytes.size() % names.size()], packed(bytes));
    const Redaction redaction = bytes.size() % 3 == 0   ? cleaningOf(file)
                                : bytes.size() % 3 == 1 ? Redaction{true, {"bolt"}}
                                                        : Redaction{true, {}, {"item"}};
    QByteArray copy;
    const bool wasJson = file.name.endsWith(".json") && !QJsonDocument::fromJson(bytes).isNull();
    if (writeCleanCopy(file, redaction, appendingTo(copy)) && wasJson && redaction.columns.isEmpty())
        insist(!QJsonDocument::fromJson(copy).isNull());
}

QByteArrayList copiedTextSeeds()
{
    return {"item,value\n\"a bolt\",=1\n", R"({"item": ["b\u006flt", -1.5e3, "\""]})",
            "<p onclick=x title='bolt'>b<b>olt</b><!-- a note --><script>1</script>"};
}

} // namespace

std::vector<FuzzTarget> copyTargets()
{
    return {{"copy", fuzzCopy, copiedTextSeeds, {"zip", "tar", "gz", "html", "md", "json", "xml", "svg"}},
            {"copy-office", fuzzCopy, officeSeeds, {"docx", "pptx", "odt", "odp"}},
            {"copy-pdf", fuzzCopy, pdfSeeds, {"pdf"}}};
}

} // namespace countersign::test
