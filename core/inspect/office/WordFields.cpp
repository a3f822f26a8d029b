#include "inspect/office/WordFields.h"

#include <QHash>
#include <QRegularExpression>

namespace countersign {

WordField kindOfWordField(const QString& instruction)
{
    using enum WordField;
    static const QHash<QString, WordField> byVerb{
        {"DDE", Program},           {"DDEAUTO", Program},   {"MACROBUTTON", Program},
        {"INCLUDETEXT", OtherFile}, {"INCLUDE", OtherFile}, {"LINK", OtherFile},
        {"DATABASE", OtherFile},    {"RD", OtherFile},      {"INCLUDEPICTURE", Picture},
        {"IMPORT", Picture},        {"HYPERLINK", Link}};
    static const QRegularExpression verb(R"(\A\s*(\w+))");
    // Switches may stand on either side of an address, so a bookmark's link is one that has only them.
    static const QRegularExpression onlySwitches(
        R"(\A\s*\w+(\s*(\\[lot*]\s*("[^"]*"|[^\s\\"]+)|\\[hmnz]))*+\s*\z)",
        QRegularExpression::CaseInsensitiveOption);
    const WordField kind = byVerb.value(verb.match(instruction).captured(1).toUpper(), Other);
    return kind == Link && instruction.contains(onlySwitches) ? Bookmark : kind;
}

} // namespace countersign
