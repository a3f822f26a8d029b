#include "Reference.h"

#include <QRegularExpression>

#include <utility>

namespace countersign::cli {
namespace {

/// Text that roff prints as it stands, even at the start of a line.
QString roff(QString text)
{
    text.replace('\\', "\\e").replace('-', "\\-").replace('\'', "\\(aq").replace('"', "\\(dq");
    text.replace('~', "\\(ti").replace('\n', ' ');
    return text.startsWith('.') ? "\\&" + text : text;
}

QString roffSpelling(const Option& option)
{
    if (isPositional(option))
        return "\\fI" + roff(*option.valueName ? option.valueName : option.name) + "\\fR";
    const QString name = "\\fB" + roff(option.name) + "\\fR";
    return *option.valueName ? name + "\\ \\fI" + roff(option.valueName) + "\\fR" : name;
}

QString roffUsage(std::span<const Option> options)
{
    QString usage;
    for (const Option& option : options) {
        const bool required = option.kind == Option::Required || option.kind == Option::List;
        usage += QString(required ? " %1" : " [%1]").arg(roffSpelling(option));
        if (isRepeatable(option))
            usage += "...";
    }
    return usage;
}

QString roffOptions(std::span<const Option> options)
{
    QString list;
    for (const Option& option : options)
        list += ".TP\n" + roffSpelling(option) + '\n' + roff(option.help) + '\n';
    return list;
}

QString roffCommand(const Command& command)
{
    QString text = ".SS \"" + roff(command.path) + "\"\n" + roff(command.summary) + ".\n";
    if (!command.options.empty())
        text += ".PP\n\\fBcountersign " + roff(command.path) + "\\fR" + roffUsage(command.options) + '\n';
    return text + roffOptions(command.options);
}

struct RoffFooter {
    QString remarks; ///< The lines that have no heading.
    QString sections;
};

/// "Heading:" begins a section, and what is indented under it is a list of terms.
RoffFooter roffFooter(const QString& footer)
{
    static const QRegularExpression heading("^([A-Z][a-z ]+): ?(.*)$");
    static const QRegularExpression term("^  (\\S+) +(.+)$");
    RoffFooter parts;
    for (const QString& line : footer.split('\n', Qt::SkipEmptyParts)) {
        if (const auto section = heading.match(line); section.hasMatch()) {
            parts.sections += ".SH \"" + section.captured(1).toUpper() + "\"\n";
            if (section.capturedLength(2) > 0)
                parts.sections += roff(section.captured(2)) + '\n';
        } else if (const auto entry = term.match(line); entry.hasMatch()) {
            parts.sections += ".TP\n.B " + roff(entry.captured(1)) + '\n' + roff(entry.captured(2)) + '\n';
        } else {
            parts.remarks += ".PP\n" + roff(line) + '\n';
        }
    }
    return parts;
}

} // namespace

QString manualPage(const Reference& reference)
{
    const RoffFooter footer = roffFooter(reference.footer);
    QString page = ".TH COUNTERSIGN 1 \"\" \"Countersign " COUNTERSIGN_VERSION "\"\n.nh\n.ad l\n"
                   ".SH NAME\ncountersign \\- run agents' work in sandboxes, and sign for what may leave\n";
    page += ".SH SYNOPSIS\n\\fBcountersign\\fR" + roffUsage(reference.commonOptions)
            + " \\fICOMMAND\\fR [\\fIARGUMENT\\fR]...\n";
    page += ".SH DESCRIPTION\n" + roff(reference.summary) + '\n' + footer.remarks;
    page += ".SH OPTIONS\nEvery command takes these, and \\fB\\-\\-help\\fR.\n"
            + roffOptions(reference.commonOptions);
    QString audience;
    for (const Command& command : reference.commands) {
        if (std::exchange(audience, command.audience) != command.audience)
            page += ".SH \"COMMANDS: " + roff(audience.toUpper()) + "\"\n";
        page += roffCommand(command);
    }
    return page + footer.sections
           + ".SH \"SEE ALSO\"\n.BR countersign\\-console (1),\n.BR countersign\\-inspector (1),\n"
             ".BR countersignd (1)\n";
}

} // namespace countersign::cli
