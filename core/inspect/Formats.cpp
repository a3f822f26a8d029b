#include "inspect/Formats.h"

#include "findings/MediaTypes.h"
#include "inspect/Readers.h"
#include "inspect/archive/Archives.h"
#include "inspect/image/Images.h"
#include "inspect/pdf/Pdf.h"

namespace countersign {

const std::vector<Format>& formats()
{
    using namespace std::string_view_literals;
    static const QStringList otherScripts
        = QString("zsh ksh csh fish command ps1 psm1 bat cmd vbs vbe jse wsf hta "
                  "pl rb php lua tcl r awk sql applescript desktop reg")
              .split(' ');
    // clang-format off
    static const std::vector<Format> all{
        // A tar file begins with its first member's name, which could be any other signature.
        {kTar,          {"tar"},         {{"ustar\0"sv, 257}, {"ustar  \0"sv, 257}}, readTar},
        {kZip,          {"zip"},         {{"PK\3\4"}, {"PK\5\6"}}, readZipContainer, nullptr, true},
        {kCompoundFile, {},              {{"\xD0\xCF\x11\xE0"}},   readCompoundFile, nullptr, true},
        {kPdf,          {"pdf"},         {{"%PDF-"}},              readPdf},
        {kPng,          {"png"},         {{"\x89PNG\r\n\x1A\n"}},  readPng},
        {kJpeg,         {"jpg", "jpeg"}, {{"\xFF\xD8\xFF"}},       readJpeg},
        {kGzip,         {"gz", "tgz"},   {{"\x1F\x8B\x08"}},       readCompressed},
        {kBzip2,        {"bz2"},         {{"1AY&SY", 4}},          readCompressed},
        {kXz,           {"xz"},          {{"\xFD\x37zXZ"}},        readCompressed},
        {kZstd,         {"zst"},         {{"\x28\xB5\x2F\xFD"}},   readCompressed},

        {kXlsx, {"xlsx"}}, {kXlsm, {"xlsm"}}, {kXls,  {"xls"}},  {kOds,  {"ods"}},
        {kDocx, {"docx"}}, {kDocm, {"docm"}}, {kPptx, {"pptx"}}, {kPptm, {"pptm"}},

        {kCsv,       {"csv"}},
        {kTsv,       {"tsv", "tab"}},
        {kPlainText, {"txt", "text", "log", "dat", "rst", "toml", "yaml", "yml", ""}},

        {kHtml,                {"html", "htm"},      {}, nullptr, readHtml},
        {kSvg,                 {"svg"},              {}, nullptr, readSvg},
        {kMarkdown,            {"md", "markdown"},   {}, nullptr, readMarkdown},
        {kJson,                {"json", "geojson"},  {}, nullptr, readJson},
        {kJsonLines,           {"jsonl", "ndjson"},  {}, nullptr, readJson},
        {"text/x-python",      {"py", "pyw"},        {}, nullptr, readScript},
        {"text/x-shellscript", {"sh", "bash"},       {}, nullptr, readScript},
        {"text/javascript",    {"js", "mjs", "cjs"}, {}, nullptr, readScript},
        {kOtherScript,         otherScripts,         {}, nullptr, readScript}};
    // clang-format on
    return all;
}

const Format* formatOf(const QString& type)
{
    const auto found = std::ranges::find(formats(), type, &Format::type);
    return found == formats().end() ? nullptr : &*found;
}

} // namespace countersign
