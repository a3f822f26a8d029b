#include "support/Suite.h"

#include <QMetaMethod>
#include <QProcess>
#include <QRegularExpression>
#include <QStringEncoder>
#include <QTemporaryDir>

namespace countersign::test {
namespace {

auto& suites()
{
    static QMap<QString, std::unique_ptr<QObject> (*)()> all;
    return all;
}

QStringList functionsOf(const QObject& suite)
{
    const QMetaObject& type = *suite.metaObject();
    QStringList names;
    for (int index = type.methodOffset(); index < type.methodCount(); ++index)
        names << type.method(index).name();
    return names.filter(QRegularExpression(R"(\A(?!(init|cleanup)(TestCase)?\z)(?!.*_data\z))"));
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
    for (const char* variable :
         {"COUNTERSIGN_HOME", "COUNTERSIGN_EXECUTOR", "COUNTERSIGN_TOKEN", "COUNTERSIGN_PASSPHRASE_FILE"})
        qunsetenv(variable);
    const auto make = suites().value(arguments.value(1));
    if (!make) {
        qCritical("Name a suite: %s", qPrintable(suites().keys().join(' ')));
        return EXIT_FAILURE;
    }
    const QString name = arguments.takeAt(1);
    const std::unique_ptr<QObject> suite = make();
    try {
        return QTest::qExec(suite.get(), arguments);
    } catch (const StepFailure& failure) {
        qCritical("%s", failure.what());
        // Qt Test cannot go on after an exception, so the functions that it did not reach get a new process.
        const QStringList all = arguments.size() > 1 ? arguments.sliced(1) : functionsOf(*suite);
        if (const qsizetype at = all.indexOf(failure.function); at >= 0 && at + 1 < all.size())
            QProcess::execute(QCoreApplication::applicationFilePath(),
                              QStringList(name) + all.sliced(at + 1));
    } catch (const std::exception& error) {
        qCritical("%s", error.what());
    }
    return EXIT_FAILURE;
}

QString sourcePath(const QString& relative)
{
    return SOURCE_FOLDER "/" + relative;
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

QByteArray makeFile(const QString& python)
{
    const QString prelude = R"(
import datetime, io, os, subprocess, sys, zipfile
def convert(path, extension):
    subprocess.run(['soffice', '-env:UserInstallation=file://' + sys.argv[1], '--headless', '--convert-to', extension,
                    '--outdir', 'converted', path], check=True)
    os.replace('converted/' + path.split('.')[0] + '.' + extension, 'out')
def patch(path, code):
    parts = {name: zipfile.ZipFile(path).read(name) for name in zipfile.ZipFile(path).namelist()}
    def swap(name, old, new):
        assert old.encode() in parts[name], parts[name]
        parts[name] = parts[name].replace(old.encode(), new.encode())
    exec(code, dict(globals(), parts=parts, swap=swap))
    with zipfile.ZipFile('out', 'w', zipfile.ZIP_DEFLATED) as out:
        for name, content in parts.items(): out.writestr(name, content)
)";
    static const QTemporaryDir officeProfile;
    const QTemporaryDir folder;
    QProcess process;
    process.setWorkingDirectory(folder.path());
    process.start("/usr/bin/python3", {"-c", prelude + python, officeProfile.path()});
    QFile out(folder.filePath("out"));
    if (!process.waitForFinished(-1) || process.exitCode() != 0 || !out.open(QIODevice::ReadOnly))
        throw std::runtime_error(process.readAllStandardError().toStdString());
    return out.readAll();
}

static QString workbookScript(const QString& edit)
{
    return QString(R"(
import openpyxl
from openpyxl.styles import Font, PatternFill
book = openpyxl.Workbook()
sheet = book.active
sheet.title = 'Prices'
for row in [['item', 'value'], ['bolt', -1.5], ['nut', 2]]: sheet.append(row)
%1
book.save('book.xlsx')
)")
        .arg(edit);
}

QByteArray makeWorkbook(const QString& edit, const QString& patch)
{
    return makeFile(workbookScript(edit) + "patch('book.xlsx', r'''" + patch + "\n''')");
}

QByteArray makeWorkbookAs(const QString& extension, const QString& edit)
{
    return makeFile(workbookScript(edit) + "convert('book.xlsx', '" + extension + "')");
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
