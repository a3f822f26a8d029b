#include "inspect/workbook/Formula.h"

#include <re2/re2.h>

namespace countersign {

bool reachesOutside(std::string_view formula)
{
    static const RE2 quoted(R"(("[^"]*")+|'[^']*'|\[[^\]]*\])");
    static const RE2 fixedLink(R"((?i)HYPERLINK\s*\(\s*""\s*[,;)])");
    static const RE2 outside(R"((?i)\||\b(CALL|EXEC|REGISTER(\.ID)?|RTD|DDE|WEBSERVICE|IMAGE|PY|HYPERLINK|)"
                             R"(IMPORT(XML|DATA|HTML|FEED|RANGE))\s*\()");
    // Leaving out what is quoted makes no match that was not there, and most formulas have none.
    if (!RE2::PartialMatch(re2::StringPiece(formula.data(), formula.size()), outside))
        return false;
    std::string code(formula);
    RE2::GlobalReplace(&code, quoted, "\"\"");
    RE2::GlobalReplace(&code, fixedLink, "");
    return RE2::PartialMatch(code, outside);
}

} // namespace countersign
