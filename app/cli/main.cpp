#include "Command.h"
#include "Reference.h"
#include "Terminal.h"
#include "client/Touch.h"
#include "platform/Heap.h"

#include <QCoreApplication>
#include <QJsonArray>
#include <QJsonDocument>

#include <CLI/CLI.hpp>

#include <mutex>

using namespace countersign;
using namespace countersign::cli;

namespace {

constexpr const char* kSummary = "Countersign: nothing an agent makes leaves until a person signs for it.";

constexpr const char* kFooter = R"(Environment:
  COUNTERSIGN_BROWSER          The executor's Chromium, if it is not in a usual place
  COUNTERSIGN_HOME             The store and key files (~/.local/state/countersign)
  COUNTERSIGN_EXECUTOR         The executor to use, as with --executor
  COUNTERSIGN_PASSPHRASE_FILE  Keep keys in files under this passphrase, and never prompt
  COUNTERSIGN_TOKEN            Act as that agent

Exit status: 0 done, 1 failed or uncertain, 2 bad usage or input, 3 refused or quarantined.
New here? Try: countersign demo)";

constexpr std::array kCommonOptions{
    Option{"--as", Option::Optional, "Act as a person whose key is on this machine", "NAME"},
    Option{"--executor", Option::Optional, "local, a team that you have joined, or a countersign:// address",
           "E"},
    Option{"--json", Option::Flag, "Print one JSON document"}};

void addOption(CLI::App& parser, const Option& option)
{
    if (option.kind == Option::Flag) {
        parser.add_flag(option.name, option.help);
        return;
    }
    CLI::Option* added
        = parser.add_option(option.name)->description(option.help)->type_name(option.valueName);
    added->required(option.kind == Option::Required || option.kind == Option::List);
    if (option.kind == Option::Repeated)
        added->take_all();
    else if (option.kind == Option::List)
        added->expected(1, -1)->allow_extra_args()->take_all()->delimiter(',');
}

/// The commands, as CLI11 knows them.
class CommandLine {
public:
    CommandLine()
    {
        m_root.footer(kFooter)->require_subcommand(0, 1)->set_version_flag(
            "--version", "countersign " COUNTERSIGN_VERSION);
        for (const Command& command : m_commands) {
            const QStringList words = QString(command.path).split(' ');
            CLI::App* parent
                = words.size() > 1 ? m_root.get_subcommand(words.front().toStdString()) : &m_root;
            CLI::App* parser = parent->add_subcommand(words.back().toStdString(), command.summary);
            parser->footer("")->group(parent == &m_root ? command.audience : "Commands");
            for (const Option& option : command.options)
                addOption(*parser, option);
            m_parsers[parser] = &command;
        }
        m_parsers[&m_root] = nullptr;
        for (const auto& [parser, command] : m_parsers) {
            for (const Option& option : kCommonOptions)
                addOption(*parser, option);
        }
    }

    Result<Outcome> run(int argc, char** argv)
    {
        try {
            m_root.parse(argc, argv);
        } catch (const CLI::CallForVersion& version) {
            return Outcome{QJsonObject{{"version", COUNTERSIGN_VERSION}}, version.what()};
        } catch (const CLI::Success&) {
            const QString help = QString::fromStdString(m_root.help());
            return Outcome{QJsonObject{{"help", help}}, help.trimmed()};
        } catch (const CLI::ParseError& error) {
            return fail(ErrorCode::Usage,
                        QString("%1. Add --help to see how this is used.").arg(error.what()));
        }

        QMap<QString, QStringList> arguments;
        CLI::App* chosen = &m_root;
        for (CLI::App* next = chosen; next;
             next = chosen->get_subcommands().empty() ? nullptr : chosen->get_subcommands().front()) {
            chosen = next;
            for (const CLI::Option* option : chosen->get_options()) {
                for (const std::string& value : option->results())
                    arguments[QString::fromStdString(option->get_name())].append(
                        QString::fromStdString(value));
            }
        }
        const Command* command = m_parsers.at(chosen);
        if (!command || !command->run)
            return fail(ErrorCode::Usage,
                        "Choose a command.\n\n" + QString::fromStdString(m_root.help()).trimmed());
        return command->run(TRY(Invocation::of(arguments)));
    }

private:
    Commands m_commands = allCommands();
    CLI::App m_root{kSummary, "countersign"};
    std::map<CLI::App*, const Command*> m_parsers;
};

void printJson(const QJsonValue& json)
{
    const QJsonDocument document
        = json.isArray() ? QJsonDocument(json.toArray()) : QJsonDocument(json.toObject());
    std::puts(document.toJson(QJsonDocument::Compact).constData());
}

} // namespace

Reference cli::commandLineReference()
{
    return {kSummary, allCommands(), kCommonOptions, kFooter};
}

int main(int argc,
         char** argv) // NOLINT(bugprone-exception-escape): CLI11 throws only for a badly declared command.
{
    countersign::keepFreedChunks();
    const QCoreApplication application(argc, argv);
    Client::onSlowAnswer([] {
        static std::once_flag once;
        std::call_once(once, say, "Waiting for the executor…");
    });
    onTouchWanted([] { say("Touch your security key."); });
    const Result<Outcome> outcome = CommandLine().run(argc, argv);
    if (QCoreApplication::arguments().contains("--json"))
        printJson(outcome ? outcome->json : QJsonObject{{"error", outcome.error().toJson()}});
    else if (!outcome)
        say(QString("countersign: %1: %2").arg(nameOf(outcome.error().code), outcome.error().message));
    else if (!outcome->text.isEmpty())
        printLine(stdout, outcome->text);
    if (std::fflush(stdout) != 0 || std::ferror(stdout))
        return static_cast<int>(ExitStatus::Failed);
    return static_cast<int>(outcome ? outcome->status : exitStatusOf(outcome.error().code));
}
