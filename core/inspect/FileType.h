#pragma once

#include "inspect/Source.h"

#include <QByteArray>

namespace countersign {

constexpr const char* kPlainText = "text/plain";
constexpr const char* kCsv = "text/csv";
constexpr const char* kTsv = "text/tab-separated-values";

constexpr const char* kXlsx = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";
constexpr const char* kXlsm = "application/vnd.ms-excel.sheet.macroenabled.12";

/// Whether this is an Office file that needs a password to open.
Result<bool> isEncryptedOfficeFile(const Source& file);

/// What libmagic makes of a file's first bytes.
QString sniffType(const QByteArray& start);

/// The type of text that is markup, a script or a document in its own right, and otherwise nothing.
/// libmagic alone would take a table of code snippets for a program.
QString richerTextType(const QByteArray& start);

/// What a file's extension says it is, or nothing if that is not a type that can be checked. A receiver opens
/// a file by its name, so any other name may make harmless-looking text active.
QString typeByName(const QString& name);

bool isTableType(const QString& type);

} // namespace countersign
