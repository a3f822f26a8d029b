#include "Command.h"
#include "Format.h"
#include "api/Search.h"

namespace countersign::cli {
namespace {

Result<Outcome> runSearch(const Invocation& call)
{
    const Search search{call.values("WORDS").join(' '), TRY(call.count("--count", Search().count))};
    const std::vector<SearchHit> hits = TRY(TRY(call.logIn()).ask(search)).items;
    Rows rows{{"KIND", "ID", "STATE", "NAME", "ABOUT"}};
    for (const SearchHit& hit : hits) {
        const QString state = hit.fileState   ? nameOf(*hit.fileState)
                              : hit.taskState ? nameOf(*hit.taskState)
                                              : QString();
        rows.push_back({nameOf(hit.kind), hit.id, state, hit.name, hit.about});
    }
    return Outcome{encode(hits),
                   hits.empty() ? "Nothing that you may see has all of those words." : alignColumns(rows)};
}

} // namespace

Commands searchCommands()
{
    return {{"search",
             "Find files, decided ones too, and tasks, comparisons, policies and people",
             {{"WORDS", Option::List, "Each must be in a name or a title. Or give one id"},
              {"--count", Option::Optional, "How many of each kind: 20 unless given, and 100 at most", "N"}},
             runSearch}};
}

} // namespace countersign::cli
