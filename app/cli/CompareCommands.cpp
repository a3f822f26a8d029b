#include "Command.h"
#include "Format.h"
#include "base/Text.h"
#include "base/Units.h"
#include "operations/Comparisons.h"

#include <QFileInfo>

namespace countersign::cli {

namespace {

constexpr Option kSavedArgument{"NAME", Option::Required, "The name that it was saved under"};

/// Sets `text` or `list` only if the option was given. An empty value clears it.
void take(const Invocation& call, const QString& option, QString& text)
{
    text = call.has(option) ? call.value(option) : text;
}

void take(const Invocation& call, const QString& option, QStringList& list)
{
    list = call.has(option) ? call.values(option) : list;
    list.removeAll(QString());
}

Result<> amendTable(ComparedTable& table, const Invocation& call, const QString& placeOption,
                    const QString& prefix)
{
    take(call, prefix + "sheet", table.sheet);
    take(call, prefix + "key", table.keys);
    take(call, prefix + "value", table.values);
    take(call, prefix + "carry", table.carried);
    take(call, prefix + "pack", table.pack);
    take(call, prefix + "encoding", table.encoding);
    table.decimals = TRY(call.choice(prefix + "decimals", table.decimals));
    if (call.has(placeOption)) {
        const QString place = call.value(placeOption);
        const bool isPage = place.startsWith("http://") || place.startsWith("https://");
        table.url = isPage ? place : QString();
        table.path = isPage || place.isEmpty() ? QString() : QFileInfo(place).absoluteFilePath();
    }
    return {};
}

/// `comparison`, with whatever the options say in the place of what it had.
Result<Comparison> amended(Comparison comparison, const Invocation& call)
{
    take(call, "--policy", comparison.policy);
    take(call, "--tenant", comparison.tenant);
    take(call, "--currency", comparison.currency);
    take(call, "--tolerance", comparison.tolerances);
    take(call, "--quantity", comparison.quantity);
    comparison.currency = comparison.currency.toUpper();
    comparison.matching = TRY(call.choice("--match", comparison.matching));
    comparison.format = TRY(call.choice("--format", comparison.format));
    TRY(amendTable(comparison.ours, call, "--inventory", "--our-"));
    TRY(amendTable(comparison.theirs, call, "--supplier", "--their-"));
    return comparison;
}

Result<Outcome> compareNew(const Invocation& call)
{
    const Comparison comparison = TRY(amended({}, call));
    Client client = TRY(call.logIn());
    return followTask(client, TRY(saveAndStartComparison(client, comparison, call.value("--save"), {},
                                                         call.value("--title"))));
}

Result<Outcome> compareAgain(const Invocation& call)
{
    Client client = TRY(call.logIn());
    const SavedComparison saved = TRY(client.ask(GetComparison{call.value("NAME")}));
    return followTask(client, TRY(startComparison(client, TRY(amended(saved.settings, call)), {}, saved.name,
                                                  call.value("--title"))));
}

Result<Outcome> editSaved(const Invocation& call)
{
    Client client = TRY(call.logIn());
    const SavedComparison saved = TRY(client.ask(GetComparison{call.value("NAME")}));
    const SavedComparison edited
        = TRY(client.ask(SaveComparison{saved.name, TRY(amended(saved.settings, call))}));
    return Outcome{encode(edited),
                   saved.every == edited.every
                       ? "It is saved."
                       : "It is saved. It now needs your files, so it no longer runs by itself."};
}

std::vector<Option> followedBy(std::vector<Option> first, const std::vector<Option>& rest)
{
    first.insert(first.end(), rest.begin(), rest.end());
    return first;
}

Result<Outcome> listSaved(const Invocation& call)
{
    using Saved = SavedComparison;
    return listOutcome(TRY(TRY(call.logIn()).list(ListComparisons())),
                       "You have saved none. Add --save to: countersign compare new", &Saved::name,
                       &Saved::policy, &Saved::every, &Saved::next, &Saved::lastTask, &Saved::problem);
}

Result<Outcome> scheduleSaved(const Invocation& call)
{
    const Duration every = call.value("--every") == "never" ? 0ms : TRY(parseDuration(call.value("--every")));
    const Duration first = TRY(call.duration("--first", every));
    Client client = TRY(call.logIn());
    const SavedComparison saved = TRY(client.ask(ScheduleComparison{call.value("NAME"), every, first}));
    return Outcome{
        encode(saved),
        every == 0ms
            ? "It no longer runs by itself."
            : QString("It runs every %1 while the executor is running.").arg(describeDuration(every))};
}

Result<Outcome> removeSaved(const Invocation& call)
{
    return Outcome{encode(TRY(TRY(call.logIn()).ask(RemoveComparison{call.value("NAME")}))),
                   "It is removed. Its reports stay."};
}

} // namespace

Commands compareCommands()
{
    const std::vector<Option> places{
        {"--inventory", Option::Optional, "Our table, unless the policy has a source for it", "FILE"},
        {"--supplier", Option::Optional, "Their table, or a page that the policy allows", "FILE|URL"}};
    const std::vector<Option> settings = followedBy(
        places,
        {{"--our-key", Option::Repeated, "Our column of identifiers. Repeat it for a key of several",
          "COLUMN"},
         {"--our-value", Option::Repeated, "Our column of values. Repeat it to compare several", "COLUMN"},
         {"--their-key", Option::Repeated, "Theirs, in the same order", "COLUMN"},
         {"--their-value", Option::Repeated, "The same", "COLUMN"},
         {"--tolerance", Option::Repeated,
          "A difference that still matches, as in 0.01 or 2%. Once for all values, or for each", "T"},
         {"--our-carry", Option::Repeated, "A column to copy into the report, such as a description",
          "COLUMN"},
         {"--their-carry", Option::Repeated, "The same", "COLUMN"},
         {"--our-pack", Option::Optional, "The column that says how many the first value is for", "COLUMN"},
         {"--their-pack", Option::Optional, "The same", "COLUMN"},
         {"--quantity", Option::Optional, "Our column of how many packs we buy, for the money at stake",
          "COLUMN"},
         {"--our-sheet", Option::Optional, "Needed only if several have these columns", "NAME"},
         {"--their-sheet", Option::Optional, "The same, or a table's number on the page", "NAME"},
         {"--our-decimals", Option::Optional, "point, comma or detect (the default)", "STYLE"},
         {"--their-decimals", Option::Optional, "The same", "STYLE"},
         {"--our-encoding", Option::Optional,
          "For text that is neither Unicode nor Windows-1252, as in shift_jis", "NAME"},
         {"--their-encoding", Option::Optional, "The same", "NAME"},
         {"--match", Option::Optional,
          "exact, or ignore case (the default), punctuation too, or leading zeros too",
          "exact|case|punctuation|zeros"},
         {"--currency", Option::Optional, "A value in any other is unresolved", "CODE"},
         {"--format", Option::Optional, "Of the report (csv)", "csv|xlsx"}});
    const Option policy{"--policy", Option::Required, "One like the price-comparison starter", "P"};
    const Option save{"--save", Option::Optional, "Also save it under this name", "NAME"};
    return {{"compare", "Compare an inventory with a supplier's prices, with no code"},
            {"compare new", "Describe a comparison and run it",
             followedBy({policy}, followedBy(settings, {save, kTitleOption, kTenantOption})), compareNew},
            {"compare run", "Run a saved one again, with its files as they are now or with others",
             followedBy({kSavedArgument, kTitleOption}, places), compareAgain},
            {"compare edit", "Change a saved one. What you leave out stays, and an empty value clears",
             followedBy({kSavedArgument, {"--policy", Option::Optional, "Another policy", "P"}}, settings),
             editSaved},
            {"compare list", "List those that you have saved", {}, listSaved},
            {"compare schedule",
             "Have one run by itself. Its inputs need a source in the policy",
             {kSavedArgument,
              {"--every", Option::Required, "As in 24h, or never", "D"},
              {"--first", Option::Optional, "The wait before its first run, if that differs", "D"}},
             scheduleSaved},
            {"compare remove", "Forget a saved one", {kSavedArgument}, removeSaved}};
}

} // namespace countersign::cli
