#include "support/Suite.h"

#include <QProcess>
#include <QStringEncoder>

namespace countersign::test {
namespace {

auto& suites()
{
    static QMap<QString, std::unique_ptr<QObject> (*)()> all;
    return all;
}

} // namespace

bool registerSuite(const QMetaObject& type, std::unique_ptr<QObject> (*make)()) noexcept
{
    suites()[QString(type.className()).section("::", -1)] = make;
    return true;
}

int runSuite(QStringList arguments)
{
    // Whoever runs the tests may use Countersign too.
    for (const char* variable : {"COUNTERSIGN_HOME", "COUNTERSIGN_TOKEN", "COUNTERSIGN_PASSPHRASE_FILE"})
        qunsetenv(variable);
    const auto make = suites().value(arguments.value(1));
    if (!make) {
        qCritical("Name a suite: %s", qPrintable(suites().keys().join(' ')));
        return EXIT_FAILURE;
    }
    arguments.removeAt(1);
    try {
        return QTest::qExec(make().get(), arguments);
    } catch (const std::exception& error) {
        qCritical("%s", error.what());
        return EXIT_FAILURE;
    }
}

QString codesOf(const Findings& findings)
{
    QStringList codes;
    for (const Finding& finding : findings)
        codes.append(finding.code);
    codes.removeDuplicates();
    codes.sort();
    return codes.join(' ');
}

QString codesOf(const QJsonObject& artifact)
{
    return codesOf(fromJsonArray<Finding>(artifact["findings"]));
}

QByteArray makeWorkbook(const QString& edit, const QString& patch)
{
    const QString script = QString(R"(
import datetime, io, sys, zipfile, openpyxl
from openpyxl.styles import Font, PatternFill
book = openpyxl.Workbook()
sheet = book.active
sheet.title = 'Prices'
for row in [['item', 'value'], ['bolt', -1.5], ['nut', 2]]: sheet.append(row)
%1
saved, patched = io.BytesIO(), io.BytesIO()
book.save(saved)
parts = {name: zipfile.ZipFile(saved).read(name) for name in zipfile.ZipFile(saved).namelist()}
def swap(name, old, new):
    assert old.encode() in parts[name], parts[name]
    parts[name] = parts[name].replace(old.encode(), new.encode())
%2
with zipfile.ZipFile(patched, 'w', zipfile.ZIP_DEFLATED) as out:
    for name, content in parts.items(): out.writestr(name, content)
sys.stdout.buffer.write(patched.getvalue()))")
                               .arg(edit, patch);
    QProcess python;
    python.start("/usr/bin/python3", {"-c", script});
    if (!python.waitForFinished(-1) || python.exitCode() != 0)
        throw std::runtime_error(python.readAllStandardError().toStdString());
    return python.readAllStandardOutput();
}

QMap<QString, QByteArray> savedForms(const QString& text)
{
    const auto marked = [&](QStringConverter::Encoding encoding) -> QByteArray {
        return QStringEncoder(encoding, QStringConverter::Flag::WriteBom)(text);
    };
    const QString windows = QString(text).replace("\n", "\r\n");
    return {{"clean", text.toUtf8()},
            {"UTF-8 with a mark", marked(QStringConverter::Utf8)},
            {"UTF-16LE", marked(QStringConverter::Utf16LE)},
            {"UTF-16BE", marked(QStringConverter::Utf16BE)},
            {"Windows-1252", QString(windows).replace(u'€', QChar(0x80)).toLatin1()},
            {"CRLF", windows.toUtf8()},
            {"CR", text.toUtf8().replace('\n', '\r')},
            {"no last line ending", text.chopped(1).toUtf8()}};
}

} // namespace countersign::test
