#include "Reference.h"

#include <QRegularExpression>

namespace countersign::cli {
namespace {

/// A point on the command line, and what may follow it.
struct CompletionPoint {
    QString path; ///< "countersign policy apply".
    std::vector<std::pair<QString, QString>> commands; ///< Each word, and its summary.
    std::vector<Option> options;
};

std::vector<CompletionPoint> completionPoints(const Reference& reference)
{
    std::vector<CompletionPoint> points{
        {"countersign", {}, {{"--version", Option::Flag, "Print the version"}}}};
    for (const Command& command : reference.commands) {
        const QString path = QString("countersign ") + command.path;
        // A group is listed before its commands, as the parser needs too.
        const auto parent = std::ranges::find(points, path.section(' ', 0, -2), &CompletionPoint::path);
        parent->commands.emplace_back(path.section(' ', -1), command.summary);
        points.push_back({path, {}, command.options});
    }
    for (CompletionPoint& point : points) {
        std::ranges::copy(reference.commonOptions, std::back_inserter(point.options));
        point.options.push_back({"--help", Option::Flag, "Say how this is used"});
    }
    return points;
}

/// What a shell can offer as an option's value. The table says it by the value's name.
struct ValueOffer {
    enum Kind : std::uint8_t { Nothing, Files, Folders, Words };
    Kind kind = Nothing;
    QString name;
    QString words;

    static ValueOffer of(const Option& option)
    {
        static const QRegularExpression choice("^[a-z]+(\\|[a-z]+)+$");
        static const QRegularExpression file("FILE|SCRIPT|ENVELOPE|PEM|PATH");
        static const QRegularExpression folder("DIR|FOLDER");
        const QString name = *option.valueName ? option.valueName : option.name;
        if (name.contains(choice))
            return {Words, name, QString(name).replace('|', ' ')};
        return {name.contains(file) ? Files : name.contains(folder) ? Folders : Nothing, name};
    }
};

QString shellQuoted(QString text)
{
    return '\'' + text.replace('\'', "'\\''") + '\'';
}

QString fishQuoted(QString text)
{
    return '\'' + text.replace('\\', "\\\\").replace('\'', "\\'") + '\'';
}

constexpr const char* kBashCompletion = R"sh(# Printed by: countersign completion bash

# Sets commands, flags and values for a point on the command line. An argument's key in values is its place.
_countersign_at() {
    case $1 in
%1    esac
}

_countersign() {
    local word=${COMP_WORDS[COMP_CWORD]} path=countersign commands flags option='' place=1 index each offer
    local -A values
    _countersign_at "$path"
    for ((index = 1; index < COMP_CWORD; index++)); do
        each=${COMP_WORDS[index]}
        if [[ $each == [=:] ]]; then # Bash splits words at these.
            continue
        elif [[ $option ]]; then
            [[ ${COMP_WORDS[index + 1]} == [=:] ]] || option=''
        elif [[ $each == -* ]]; then
            [[ -z ${values[$each]+known} ]] || option=$each
        elif [[ " $commands " == *" $each "* ]]; then
            path+=" $each"
            _countersign_at "$path"
        else
            place=$((place + 1))
        fi
    done

    [[ $word != [=:] ]] || word=''
    if [[ $option ]]; then
        offer=${values[$option]}
    elif [[ $word == -* ]]; then
        offer=$flags
    else
        offer=${commands:-${values[$place]-$flags}}
    fi
    COMPREPLY=()
    case $offer in
    /files) compopt -o default 2>/dev/null ;;
    /folders) compopt -o dirnames 2>/dev/null ;;
    *) mapfile -t COMPREPLY < <(compgen -W "$offer" -- "$word") ;;
    esac
}

complete -F _countersign countersign
)sh";

QString bashCase(const CompletionPoint& point)
{
    QStringList commands;
    QStringList flags;
    QStringList values;
    for (const auto& [word, summary] : point.commands)
        commands << word;
    int place = 0;
    for (const Option& option : point.options) {
        if (!isPositional(option))
            flags << option.name;
        if (option.kind == Option::Flag)
            continue;
        const ValueOffer offer = ValueOffer::of(option);
        const std::array<QString, 4> spellings{"", "/files", "/folders", offer.words};
        values << QString("[%1]=%2").arg(isPositional(option) ? QString::number(++place) : option.name,
                                         shellQuoted(spellings.at(offer.kind)));
    }
    return QString("    %1)\n        commands=%2 flags=%3\n        values=(%4) ;;\n")
        .arg(shellQuoted(point.path), shellQuoted(commands.join(' ')), shellQuoted(flags.join(' ')),
             values.join(' '));
}

constexpr const char* kZshCompletion = R"sh(#compdef countersign
# Printed by: countersign completion zsh

_countersign_at() {
    local curcontext=$curcontext state state_descr line
    local -a specs subcommands
    local -A opt_args
    case $1 in
%1    *) return 1 ;;
    esac
    if ((!$#subcommands)); then
        _arguments : $specs
        return
    fi
    _arguments -C -A '-*' : $specs ': :->command' '*:: :->rest' && return
    case $state in
    command) _describe command subcommands ;;
    rest) _countersign_at "$1 $words[1]" ;;
    *) return 1 ;;
    esac
}

_countersign() {
    _countersign_at countersign
}

if [[ $funcstack[1] == _countersign ]]; then
    _countersign
else
    compdef _countersign countersign
fi
)sh";

QString zshSpec(const Option& option)
{
    static const QRegularExpression special(R"(([\[\]:\\]))");
    const QString help = QString(option.help).replace(special, R"(\\1)");
    ValueOffer offer = ValueOffer::of(option);
    const QString files = offer.name.contains('=') ? "{compset -P '*='; _files}" : "_files";
    const std::array<QString, 4> actions{" ", files, "_files -/", '(' + offer.words + ')'};
    const QString& action = actions.at(offer.kind);
    const QString repeats = isRepeatable(option) ? "*" : "";
    if (isPositional(option)) // Without the guard, free text would keep an option from being completed.
        return repeats + (option.kind == Option::Optional ? "::" : ":") + help + ':'
               + (action == " " ? "_guard '^-*'" : action);
    if (option.kind == Option::Flag)
        return QString("%1[%2]").arg(option.name, help);
    return QString("%1%2=[%3]:%4:%5")
        .arg(repeats, option.name, help, offer.name.replace(special, R"(\\1)"), action);
}

QString zshCase(const CompletionPoint& point)
{
    const QString newLine = "\n            ";
    QString text = "    " + shellQuoted(point.path) + ")\n        specs=(";
    for (const Option& option : point.options)
        text += newLine + shellQuoted(zshSpec(option));
    if (!point.commands.empty())
        text += ")\n        subcommands=(";
    for (const auto& [word, summary] : point.commands)
        text += newLine + shellQuoted(word + ':' + summary);
    return text + ") ;;\n";
}

constexpr const char* kFishCompletion = R"sh(# Printed by: countersign completion fish

function __countersign_at
    set -l known %1
    set -l path countersign
    for word in (commandline -opc)[2..]
        contains -- "$path $word" $known; and set path "$path $word"
    end
    test "$path" = "$argv"
end

complete -c countersign -f
%2)sh";

QString fishLines(const CompletionPoint& point)
{
    const QString start = "complete -c countersign -n " + fishQuoted("__countersign_at " + point.path);
    QString text;
    for (const auto& [word, summary] : point.commands)
        text += QString("%1 -a %2 -d %3\n").arg(start, word, fishQuoted(summary));
    for (const Option& option : point.options) {
        const ValueOffer offer = ValueOffer::of(option);
        const std::array<QString, 4> values{" -f", " -F", " -f -a '(__fish_complete_directories)'",
                                            " -f -a " + fishQuoted(offer.words)};
        text += start;
        if (!isPositional(option))
            text += " -l " + QString(option.name).mid(2) + " -d " + fishQuoted(option.help);
        if (option.kind != Option::Flag)
            text += (isPositional(option) ? "" : " -r") + values.at(offer.kind);
        text += '\n';
    }
    return text;
}

QString forEachPoint(const Reference& reference, QString (*write)(const CompletionPoint&))
{
    QString text;
    for (const CompletionPoint& point : completionPoints(reference))
        text += write(point);
    return text;
}

} // namespace

QString bashCompletion(const Reference& reference)
{
    return QString(kBashCompletion).arg(forEachPoint(reference, bashCase));
}

QString zshCompletion(const Reference& reference)
{
    return QString(kZshCompletion).arg(forEachPoint(reference, zshCase));
}

QString fishCompletion(const Reference& reference)
{
    const auto pathOf = [](const CompletionPoint& point) { return fishQuoted(point.path) + ' '; };
    return QString(kFishCompletion)
        .arg(forEachPoint(reference, pathOf).trimmed(), forEachPoint(reference, fishLines));
}

} // namespace countersign::cli
