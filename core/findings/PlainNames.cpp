#include "findings/PlainNames.h"

#include "base/Text.h"
#include "base/Tr.h"
#include "findings/MediaTypes.h"

#include <QMap>

namespace countersign {

QString plainFinding(const QString& code)
{
    static const QMap<QString, const char*> names{
        {"type.mismatch", QT_TRANSLATE_NOOP("Countersign", "Wrong kind of file")},
        {"size.exceeded", QT_TRANSLATE_NOOP("Countersign", "Too large")},
        {"output.undeclared", QT_TRANSLATE_NOOP("Countersign", "Unexpected file")},
        {"output.incomplete", QT_TRANSLATE_NOOP("Countersign", "Incomplete result")},
        {"output.interrupted", QT_TRANSLATE_NOOP("Countersign", "Task cut short")},
        {"output.blind_copy", QT_TRANSLATE_NOOP("Countersign", "Blind copy")},
        {"output.unsendable", QT_TRANSLATE_NOOP("Countersign", "Cannot be sent")},
        {"task.paused", QT_TRANSLATE_NOOP("Countersign", "Task was paused")},
        {"schema.columns", QT_TRANSLATE_NOOP("Countersign", "Wrong columns")},
        {"schema.value", QT_TRANSLATE_NOOP("Countersign", "Value not allowed")},
        {"schema.key", QT_TRANSLATE_NOOP("Countersign", "Missing or repeated key")},
        {"schema.source", QT_TRANSLATE_NOOP("Countersign", "Not checked against its input")},
        {"hidden.sheet", QT_TRANSLATE_NOOP("Countersign", "Hidden sheet")},
        {"hidden.rows", QT_TRANSLATE_NOOP("Countersign", "Hidden rows")},
        {"hidden.columns", QT_TRANSLATE_NOOP("Countersign", "Hidden columns")},
        {"hidden.text", QT_TRANSLATE_NOOP("Countersign", "Hidden text")},
        {"hidden.pivot_cache", QT_TRANSLATE_NOOP("Countersign", "Data behind a pivot table")},
        {"hidden.comment", QT_TRANSLATE_NOOP("Countersign", "Comment or note")},
        {"hidden.tracked_change", QT_TRANSLATE_NOOP("Countersign", "Tracked change")},
        {"hidden.attachment", QT_TRANSLATE_NOOP("Countersign", "Embedded file")},
        {"hidden.metadata", QT_TRANSLATE_NOOP("Countersign", "File properties")},
        {"hidden.value", QT_TRANSLATE_NOOP("Countersign", "Hidden value")},
        {"hidden.picture", QT_TRANSLATE_NOOP("Countersign", "Partly hidden picture")},
        {"link.external", QT_TRANSLATE_NOOP("Countersign", "Outside link")},
        {"link.workbook", QT_TRANSLATE_NOOP("Countersign", "Link to another file")},
        {"active.formula", QT_TRANSLATE_NOOP("Countersign", "Risky formula")},
        {"active.macro", QT_TRANSLATE_NOOP("Countersign", "Macro")},
        {"active.script", QT_TRANSLATE_NOOP("Countersign", "Script")},
        {"active.executable", QT_TRANSLATE_NOOP("Countersign", "Program")},
        {"proof.counts", QT_TRANSLATE_NOOP("Countersign", "Rows checked against the evidence")},
        {"proof.contradicted", QT_TRANSLATE_NOOP("Countersign", "Contradicted by the evidence")},
        {"proof.status", QT_TRANSLATE_NOOP("Countersign", "Status contradicts its row")},
        {"proof.missing", QT_TRANSLATE_NOOP("Countersign", "Rows left out")},
        {"proof.field", QT_TRANSLATE_NOOP("Countersign", "Value from another field")},
        {"proof.unproven", QT_TRANSLATE_NOOP("Countersign", "Unproven rows")},
        {"leak.confidential", QT_TRANSLATE_NOOP("Countersign", "Confidential value")},
        {"leak.small_group", QT_TRANSLATE_NOOP("Countersign", "Figure for too small a group")},
        {"leak.secret", QT_TRANSLATE_NOOP("Countersign", "Password or key")},
        {"leak.personal", QT_TRANSLATE_NOOP("Countersign", "Personal data")},
        {"malware", QT_TRANSLATE_NOOP("Countersign", "Malware")},
        {"uninspected.encrypted", QT_TRANSLATE_NOOP("Countersign", "Locked with a password")},
        {"uninspected.unsupported", QT_TRANSLATE_NOOP("Countersign", "Could not be checked")},
        {"uninspected.damaged", QT_TRANSLATE_NOOP("Countersign", "Damaged file")},
        {"uninspected.limit", QT_TRANSLATE_NOOP("Countersign", "Too much to check")}};
    return names.contains(code) ? Tr::tr(names.value(code)) : plainName(QString(code).replace('.', ": "));
}

QString plainFindings(const QStringList& codes)
{
    QStringList names;
    names.reserve(codes.size());
    for (const QString& code : codes)
        names << plainFinding(code);
    return names.join(", ");
}

QString plainName(const QString& name)
{
    return capitalised(QString(name).replace('_', ' ').replace('-', ' '));
}

QString plainType(const QString& mediaType)
{
    static const QMap<QString, const char*> names{
        {kOctetStream, QT_TRANSLATE_NOOP("Countersign", "Unknown kind of file")},
        {kPlainText, QT_TRANSLATE_NOOP("Countersign", "Plain text")},
        {kCsv, QT_TRANSLATE_NOOP("Countersign", "CSV table")},
        {kTsv, QT_TRANSLATE_NOOP("Countersign", "Tab-separated table")},
        {kHtml, QT_TRANSLATE_NOOP("Countersign", "Web page")},
        {kMarkdown, QT_TRANSLATE_NOOP("Countersign", "Markdown document")},
        {kJson, QT_TRANSLATE_NOOP("Countersign", "JSON data")},
        {kJsonLines, QT_TRANSLATE_NOOP("Countersign", "JSON Lines data")},
        {kXml, QT_TRANSLATE_NOOP("Countersign", "XML data")},
        {kNotebook, QT_TRANSLATE_NOOP("Countersign", "Jupyter notebook")},
        {kMail, QT_TRANSLATE_NOOP("Countersign", "Email message")},
        {kToolCall, QT_TRANSLATE_NOOP("Countersign", "Call to a tool")},
        {kWebForm, QT_TRANSLATE_NOOP("Countersign", "Filled-in web form")},
        {kSvg, QT_TRANSLATE_NOOP("Countersign", "SVG drawing")},
        {kPng, QT_TRANSLATE_NOOP("Countersign", "PNG picture")},
        {kJpeg, QT_TRANSLATE_NOOP("Countersign", "JPEG picture")},
        {kGif, QT_TRANSLATE_NOOP("Countersign", "GIF picture")},
        {kWebp, QT_TRANSLATE_NOOP("Countersign", "WebP picture")},
        {kTiff, QT_TRANSLATE_NOOP("Countersign", "TIFF picture")},
        {kEmf, QT_TRANSLATE_NOOP("Countersign", "EMF drawing")},
        {kWmf, QT_TRANSLATE_NOOP("Countersign", "WMF drawing")},
        {kPdf, QT_TRANSLATE_NOOP("Countersign", "PDF document")},
        {kZip, QT_TRANSLATE_NOOP("Countersign", "Zip archive")},
        {kTar, QT_TRANSLATE_NOOP("Countersign", "Tar archive")},
        {kGzip, QT_TRANSLATE_NOOP("Countersign", "Gzip archive")},
        {kBzip2, QT_TRANSLATE_NOOP("Countersign", "Bzip2 archive")},
        {kXz, QT_TRANSLATE_NOOP("Countersign", "XZ archive")},
        {kZstd, QT_TRANSLATE_NOOP("Countersign", "Zstandard archive")},
        {kCompoundFile, QT_TRANSLATE_NOOP("Countersign", "Older Office file")},
        {kXls, QT_TRANSLATE_NOOP("Countersign", "Excel 97–2003 workbook")},
        {kXlsx, QT_TRANSLATE_NOOP("Countersign", "Excel workbook")},
        {kXlsm, QT_TRANSLATE_NOOP("Countersign", "Excel workbook with macros")},
        {kOds, QT_TRANSLATE_NOOP("Countersign", "OpenDocument spreadsheet")},
        {kDocx, QT_TRANSLATE_NOOP("Countersign", "Word document")},
        {kDocm, QT_TRANSLATE_NOOP("Countersign", "Word document with macros")},
        {kPptx, QT_TRANSLATE_NOOP("Countersign", "PowerPoint slides")},
        {kPptm, QT_TRANSLATE_NOOP("Countersign", "PowerPoint slides with macros")},
        {kOdt, QT_TRANSLATE_NOOP("Countersign", "OpenDocument text")},
        {kOdp, QT_TRANSLATE_NOOP("Countersign", "OpenDocument slides")},
        {kDoc, QT_TRANSLATE_NOOP("Countersign", "Word 97–2003 document")},
        {kPpt, QT_TRANSLATE_NOOP("Countersign", "PowerPoint 97–2003 slides")},
        {kRtf, QT_TRANSLATE_NOOP("Countersign", "Rich text document")},
        {"application/x-sylk", QT_TRANSLATE_NOOP("Countersign", "SYLK spreadsheet")},
        {"application/x-office-package", QT_TRANSLATE_NOOP("Countersign", "Office file")},
        {"text/x-diff", QT_TRANSLATE_NOOP("Countersign", "Patch")},
        {"text/x-python", QT_TRANSLATE_NOOP("Countersign", "Python script")},
        {"text/x-shellscript", QT_TRANSLATE_NOOP("Countersign", "Shell script")},
        {"text/javascript", QT_TRANSLATE_NOOP("Countersign", "JavaScript")},
        {"text/x-script", QT_TRANSLATE_NOOP("Countersign", "Script")}};
    return names.contains(mediaType) ? Tr::tr(names.value(mediaType)) : mediaType;
}

} // namespace countersign
