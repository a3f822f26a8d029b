#pragma once

#include <QStringList>

namespace countersign {

constexpr const char* kOctetStream = "application/octet-stream";
constexpr const char* kPlainText = "text/plain";
constexpr const char* kCsv = "text/csv";
constexpr const char* kTsv = "text/tab-separated-values";
constexpr const char* kHtml = "text/html";
constexpr const char* kMarkdown = "text/markdown";
constexpr const char* kJson = "application/json";
constexpr const char* kJsonLines = "application/x-ndjson";
constexpr const char* kXml = "application/xml";
constexpr const char* kNotebook = "application/x-ipynb+json";
constexpr const char* kMail = "message/rfc822";
constexpr const char* kToolCall = "application/vnd.countersign.call+json"; ///< Its arguments.
constexpr const char* kWebForm = "application/vnd.countersign.form"; ///< See WebForm.h.
constexpr const char* kSvg = "image/svg+xml";
constexpr const char* kPng = "image/png";
constexpr const char* kJpeg = "image/jpeg";
constexpr const char* kGif = "image/gif";
constexpr const char* kWebp = "image/webp";
constexpr const char* kTiff = "image/tiff";
constexpr const char* kEmf = "image/emf";
constexpr const char* kWmf = "image/wmf";
constexpr const char* kPdf = "application/pdf";
constexpr const char* kZip = "application/zip";
constexpr const char* kTar = "application/x-tar";
constexpr const char* kGzip = "application/gzip";
constexpr const char* kBzip2 = "application/x-bzip2";
constexpr const char* kXz = "application/x-xz";
constexpr const char* kZstd = "application/zstd";
constexpr const char* kCompoundFile = "application/x-ole-storage";
constexpr const char* kXls = "application/vnd.ms-excel";
constexpr const char* kXlsx = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";
constexpr const char* kXlsm = "application/vnd.ms-excel.sheet.macroenabled.12";
constexpr const char* kOds = "application/vnd.oasis.opendocument.spreadsheet";
constexpr const char* kDocx = "application/vnd.openxmlformats-officedocument.wordprocessingml.document";
constexpr const char* kDocm = "application/vnd.ms-word.document.macroenabled.12";
constexpr const char* kPptx = "application/vnd.openxmlformats-officedocument.presentationml.presentation";
constexpr const char* kPptm = "application/vnd.ms-powerpoint.presentation.macroenabled.12";

constexpr const char* kOdt = "application/vnd.oasis.opendocument.text";
constexpr const char* kOdp = "application/vnd.oasis.opendocument.presentation";
constexpr const char* kDoc = "application/msword";
constexpr const char* kPpt = "application/vnd.ms-powerpoint";
constexpr const char* kRtf = "application/rtf";

/// Those that a policy is likely to declare.
inline QStringList usualTypes()
{
    return {kCsv, kTsv,  kPlainText, kHtml, kMarkdown, kJson, kJsonLines, kSvg,
            kPng, kJpeg, kPdf,       kZip,  kTar,      kGzip, kXls,       kXlsx,
            kOds, kDocx, kPptx,      kOdt,  kOdp,      kXml,  kNotebook,  kMail};
}

inline bool isWorkbook(const QString& mediaType)
{
    return mediaType == kXlsx || mediaType == kXlsm || mediaType == kXls || mediaType == kOds;
}

/// Whether it is shown as names beside their values.
inline bool isShownAsForm(const QString& mediaType)
{
    return mediaType == kToolCall || mediaType == kWebForm;
}

/// Whether it is a picture of pixels.
inline bool isRaster(const QString& mediaType)
{
    return QStringList{kPng, kJpeg, kGif, kWebp, kTiff}.contains(mediaType);
}

/// Whether it is read as a browser shows it.
inline bool isWebPage(const QString& mediaType)
{
    return QStringList{kHtml, kMarkdown, kNotebook, kMail}.contains(mediaType);
}

/// Whether it is a document or slides of an office suite.
inline bool isOfficeDocument(const QString& mediaType)
{
    return QStringList{kDocx, kDocm, kPptx, kPptm, kOdt, kOdp, kDoc, kPpt, kRtf}.contains(mediaType);
}

} // namespace countersign
