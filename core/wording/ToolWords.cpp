#include "wording/ToolWords.h"

#include "base/Tr.h"

#include <QRegularExpression>

namespace countersign {
namespace {

/// A line for each member. It only adds space, so what is read is what the server wrote.
QStringList indentedJson(const QString& json)
{
    constexpr qsizetype kDeepestIndent = 16;
    QStringList lines{"  "};
    qsizetype depth = 1;
    bool isQuoted = false;
    bool isEscaped = false;
    const auto beginLine
        = [&] { lines << QString(2 * std::clamp<qsizetype>(depth, 1, kDeepestIndent), ' '); };
    for (const QChar letter : json) {
        if (!isQuoted && (letter == '}' || letter == ']')) {
            --depth;
            beginLine();
        }
        lines.last() += letter;
        if (isQuoted || letter == '"') {
            isQuoted = isQuoted != (letter == '"' && !isEscaped);
            isEscaped = letter == '\\' && !isEscaped;
        } else if (letter == ':') {
            lines.last() += ' ';
        } else if (letter == '{' || letter == '[' || letter == ',') {
            depth += letter == ',' ? 0 : 1;
            beginLine();
        }
    }
    lines.removeIf([](const QString& line) { return line.count(' ') == line.size(); });
    return lines;
}

} // namespace

QString titleOfCall(const QString& fileName)
{
    static const QRegularExpression form(R"(\A(.+?)__(.+)\.call\z)");
    const QRegularExpressionMatch parts = form.match(fileName);
    return parts.hasMatch() ? Tr::tr("Call of %1, on %2").arg(parts.captured(2), parts.captured(1))
                            : fileName;
}

QStringList linesOfTool(const ToolDefinition& tool)
{
    QStringList lines;
    const auto add = [&](const QString& heading, const QStringList& part) {
        if (!part.isEmpty())
            lines << heading << part;
    };
    const auto indented = [](const QString& text) {
        return text.isEmpty() ? QStringList() : ("  " + QString(text).replace('\n', "\n  ")).split('\n');
    };
    add(Tr::tr("Name:"), indented(tool.name));
    add(Tr::tr("Title:"), indented(tool.title));
    add(Tr::tr("Description:"), indented(tool.description));
    add(Tr::tr("It takes:"), indentedJson(tool.inputSchema));
    add(Tr::tr("Its output and hints:"), tool.rest == "{}" ? QStringList() : indentedJson(tool.rest));
    return lines;
}

} // namespace countersign
