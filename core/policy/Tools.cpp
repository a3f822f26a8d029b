#include "policy/Tools.h"

#include "base/Json.h"
#include "base/Tr.h"

#include <QRegularExpression>

namespace countersign {

bool isToolName(const QString& name)
{
    static const QRegularExpression form(R"(\A[\w.-]{1,100}\z)");
    return name.contains(form);
}

ToolTerms ToolTerms::read(const Section& section)
{
    ToolTerms terms{section.texts("reads"), section.texts("writes")};
    for (const auto& [key, names] : {std::pair("reads", &terms.reads), {"writes", &terms.writes}}) {
        names->removeDuplicates();
        for (const QString& name : std::as_const(*names)) {
            if (!isToolName(name))
                section.complain(key,
                                 Tr::tr("has \"%1\", which is not a tool's name. List each tool.").arg(name));
        }
    }
    for (const QString& name : std::as_const(terms.writes)) {
        if (terms.reads.contains(name))
            section.complain("writes", Tr::tr("has %1, which reads has too.").arg(name));
    }
    if (terms.all().isEmpty())
        section.complain("reads", Tr::tr("or writes must list a tool."));
    return terms;
}

Digest ToolDefinition::digest() const
{
    return Digest::of(compactJson(encodeObject(*this)));
}

ToolRoute ToolRoute::of(const QString& destination)
{
    static const QRegularExpression form(R"(\A(https?://[^#]+)#tool=([\w.-]+)&definition=(\w{64})\z)");
    const QRegularExpressionMatch parts = form.match(destination);
    return {parts.hasMatch() ? parts.captured(1) : destination, parts.captured(2),
            Digest::parse(parts.captured(3)).value_or(Digest())};
}

QString ToolRoute::destination() const
{
    return server + "#tool=" + tool + "&definition=" + definition.hex();
}

} // namespace countersign
