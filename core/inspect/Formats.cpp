#include "inspect/Formats.h"

#include "findings/MediaTypes.h"
#include "inspect/Readers.h"
#include "inspect/archive/Archives.h"
#include "inspect/image/Images.h"
#include "inspect/office/Converted.h"
#include "inspect/pdf/Pdf.h"
#include "inspect/text/Forms.h"
#include "inspect/text/Mail.h"
#include "inspect/text/Notebook.h"

namespace countersign {

const std::vector<Format>& formats()
{
    using namespace std::string_view_literals;
    static const QStringList otherScripts
        = QString("zsh ksh csh fish command ps1 psm1 bat cmd vbs vbe jse wsf hta "
                  "pl rb php lua tcl r awk sql applescript desktop reg")
              .split(' ');
    // Nothing runs these when they are opened. Source that must first be compiled is among them.
    static const QStringList plainTexts
        = QString("txt text log out err dat rst adoc asciidoc org tex bib srt vtt po pot "
                  "toml yaml yml ini cfg conf properties env lock mod sum md5 sha1 sha256 sha512 asc pem pub "
                  "gitignore gitattributes gitkeep dockerignore editorconfig "
                  "css scss graphql proto gv c h cc cpp cxx hpp cs go java kt rs swift")
              .split(' ')
          << "";
    // clang-format off
    static const std::vector<Format> all{
        // A tar file begins with its first member's name, which could be any other signature.
        {kTar,          {"tar"},         {{"ustar\0"sv, 257}, {"ustar  \0"sv, 257}}, readTar},
        {kZip,          {"zip"},         {{"PK\3\4"}, {"PK\5\6"}}, readZipContainer, nullptr, true},
        {kCompoundFile, {},              {{"\xD0\xCF\x11\xE0"}},   readCompoundFile, nullptr, true},
        {kPdf,          {"pdf"},         {{"%PDF-"}},              readPdf},
        {kPng,          {"png"},         {{"\x89PNG\r\n\x1A\n"}},  readPng},
        {kJpeg,         {"jpg", "jpeg"}, {{"\xFF\xD8\xFF"}},       readJpeg},
        {kGif,          {"gif"},         {{"GIF87a"}, {"GIF89a"}}, readGif},
        {kWebp,         {"webp"},        {{"WEBPVP8", 8}},         readWebp},
        {kTiff,         {"tif", "tiff"}, {{"II*\0"sv}, {"MM\0*"sv}}, readTiff},
        {kEmf,          {"emf"},         {{" EMF\0\0\1\0"sv, 40}},  readMetafile},
        {kWmf,          {"wmf"},         {{"\xD7\xCD\xC6\x9A"}, {"\1\0\x09\0\0\3"sv}}, readMetafile},
        {kRtf,          {"rtf"},         {{"{\\rtf"}},             readRtf},
        {kGzip,         {"gz", "tgz"},   {{"\x1F\x8B\x08"}},       readCompressed},
        {kBzip2,        {"bz2"},         {{"1AY&SY", 4}},          readCompressed},
        {kXz,           {"xz"},          {{"\xFD\x37zXZ"}},        readCompressed},
        {kZstd,         {"zst"},         {{"\x28\xB5\x2F\xFD"}},   readCompressed},

        {kMail,     {"eml"},   {}, readMail},
        {kNotebook, {"ipynb"}, {}, readNotebook},
        {kToolCall, {"call"},  {}, readToolCall},
        {kWebForm,  {"form"},  {}, readWebForm},

        {kXlsx, {"xlsx"}}, {kXlsm, {"xlsm"}}, {kXls,  {"xls"}},  {kOds,  {"ods"}},
        {kDocx, {"docx"}}, {kDocm, {"docm"}}, {kPptx, {"pptx"}}, {kPptm, {"pptm"}},
        {kOdt,  {"odt"}},  {kOdp,  {"odp"}},  {kDoc,  {"doc"}},  {kPpt,  {"ppt"}},
        

        {kCsv,       {"csv"}},
        {kTsv,       {"tsv", "tab"}},
        {kPlainText, plainTexts},

        {kHtml,                {"html", "htm"},      {}, nullptr, readHtml},
        {kSvg,                 {"svg"},              {}, nullptr, readSvg},
        {kMarkdown,            {"md", "markdown"},   {}, nullptr, readMarkdown},
        {kJson,                {"json", "geojson"},  {}, nullptr, readJson},
        {kJsonLines,           {"jsonl", "ndjson"},  {}, nullptr, readJson},
        {kXml,                 {"xml", "xsd", "rss", "atom", "gpx", "kml", "xbrl", "xlf", "xliff"},
                                                     {}, nullptr, readXmlData},
        {kPatch,               {"patch", "diff"},    {}, nullptr, readPatch},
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
