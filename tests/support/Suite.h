#pragma once

#include "base/Json.h"
#include "base/Result.h"
#include "findings/Finding.h"

#include <QTest>

#include <source_location>
#include <stdexcept>

namespace countersign::test {

/// Lets the test program find a suite by its class's name.
bool registerSuite(const QMetaObject& type, std::unique_ptr<QObject> (*make)()) noexcept;
template <class Suite>
bool registerSuite() noexcept
{
    return registerSuite(Suite::staticMetaObject,
                         []() -> std::unique_ptr<QObject> { return std::make_unique<Suite>(); });
}

/// Runs the suite named by the first argument. The others go to Qt Test.
int runSuite(QStringList arguments);

struct StepFailure : std::runtime_error {
    using std::runtime_error::runtime_error;
    const char* function = QTest::currentTestFunction();
};

/// The value of a step that is not itself under test. Its failure ends the test function, with the cause.
template <class T>
T must(Result<T> result, std::source_location where = std::source_location::current())
{
    if (!result)
        throw StepFailure(QString("%1:%2: %3")
                              .arg(where.file_name())
                              .arg(where.line())
                              .arg(result.error().message)
                              .toStdString());
    return detail::unwrap(result);
}

/// "ok", or the error's code.
template <class T>
QString codeOf(const Result<T>& result)
{
    return result ? "ok" : nameOf(result.error().code);
}

/// "ok", or the error's sentence.
template <class T>
QString messageOf(const Result<T>& result)
{
    return result ? "ok" : result.error().message;
}

/// A path in the checkout that this was built from.
QString sourcePath(const QString& relative);

/// The distinct codes, sorted and joined by spaces.
QString codesOf(const Findings& findings);
QString codesOf(const QJsonObject& artifact);

/// The same text as people and their programs save it: each encoding and line ending, by name.
QMap<QString, QByteArray> savedForms(const QString& text);

/// What some Python writes to the file `out`, or leaves in it by way of `convert(path, extension)`, which
/// runs LibreOffice. It starts in an empty folder. `patch(path, code)` rewrites a zip's `parts`, with `swap`.
QByteArray makeFile(const QString& python);

/// An xlsx file from openpyxl. It starts as the sheet "Prices", with the columns item and value and two rows.
/// `edit` is Python that changes `book` or `sheet`, and `patch` changes the saved file's `parts`, by name.
QByteArray makeWorkbook(const QString& edit = {}, const QString& patch = {});
/// The same, as LibreOffice then saves it.
QByteArray makeWorkbookAs(const QString& extension, const QString& edit = {});

} // namespace countersign::test

#define NEEDS_PROGRAM(path, package)                                                                         \
    if (!QFile::exists(path))                                                                                \
    QSKIP("This needs the package " package ".")

/// The text, if it lacks the part.
inline std::optional<QString> lacking(const QString& text, const QString& part)
{
    return text.contains(part) ? std::nullopt : std::optional(text);
}

#define VERIFY_CONTAINS(text, part)                                                                          \
    do {                                                                                                     \
        const std::optional<QString> instead = lacking(text, part);                                          \
        QVERIFY2(!instead, qPrintable(instead.value_or(QString())));                                         \
    } while (false)
