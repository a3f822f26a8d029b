#include "inspect/text/Markup.h"

#include "inspect/Utf8.h"
#include "inspect/text/Css.h"

#include <QRegularExpression>
#include <QUrl>

namespace countersign {

bool hasWords(std::string_view text)
{
    return std::ranges::any_of(toQString(text),
                               [](QChar c) { return c.isLetterOrNumber() || c.isSurrogate(); });
}

Result<> MarkupCheck::checkElement(std::string_view tag, const Attributes& attributes,
                                   const LeakCheck::Locate& locate)
{
    const auto runs = [&](const QString& message, std::string_view excerpt) {
        m_context.report("active.script", locate().saying(message, toQString(excerpt)));
    };
    if (isAmong(tag, {"script", "handler"}))
        runs("A script runs when this is opened, and can change all that it shows.", {});
    else if (isAmong(tag, {"iframe", "frame", "object", "embed", "applet", "portal"}))
        runs("Another page or a program is loaded here, which cannot be checked.", {});

    for (const auto& [name, value] : attributes) {
        // A drawing's geometry is most of its bulk, and its lines are searched as they stand anyway.
        if (name != "d" && name != "points" && !value.starts_with("data:"))
            m_context.leaks.searchSetting(value, locate);
        if ((name.starts_with("on") && name.size() > 2)
            || (name == "attributename" && value.starts_with("on")))
            runs("A script runs when something happens to this element.", value);
        else if (name == "http-equiv" && toQString(value).contains("refresh", Qt::CaseInsensitive))
            runs("The page sends its reader elsewhere by itself.", {});
        else if (isAmong(name, {"action", "formaction", "cite"})
                 || (name == "href" && isAmong(tag, {"a", "area"})))
            TRY(checkAddress(toQString(value), Use::Followed, locate));
        else if (isAmong(name, {"href", "src", "srcset", "imagesrcset", "poster", "background", "data",
                                "ping", "manifest"})
                 || (isAmong(tag, {"set", "animate"}) && isAmong(name, {"to", "from", "values"})
                     && value.find(':') != std::string_view::npos))
            TRY(checkAddress(toQString(value), Use::Fetched, locate));
        else if (isAmong(name, {"style", "fill", "stroke", "filter", "mask", "clip-path", "cursor"})
                 && value.find('(') != std::string_view::npos)
            TRY(checkCss(toQString(value), locate));
    }
    return {};
}

Result<> MarkupCheck::checkCss(const QString& css, const LeakCheck::Locate& locate)
{
    static const QRegularExpression program(R"(expression\s*\(|-moz-binding|(?<![\w-])behavior\s*:)",
                                            QRegularExpression::CaseInsensitiveOption);
    if (css.contains(program))
        m_context.report("active.script", locate().saying("This style runs a script in some browsers."));
    for (const QString& address : addressesIn(css))
        TRY(checkAddress(address, Use::Fetched, locate));
    return {};
}

Result<> MarkupCheck::checkAddress(const QString& address, Use use, const LeakCheck::Locate& locate)
{
    // Browsers pass over these.
    static const QRegularExpression ignored(R"(\A[\x00-\x20]+|[\t\n\r])");
    static const QRegularExpression outside(R"((\A|,\s*)([a-z][a-z0-9+.-]*:|[/\\]{2}))");
    const QString plain = QString(address).remove(ignored);
    const QString start = plain.left(kKiB).toLower();
    if (start.startsWith("data:")) {
        const QByteArray payload = QByteArray::fromPercentEncoding(plain.section(',', 1).toUtf8());
        const bool isBase64 = start.section(',', 0, 0).trimmed().endsWith("base64");
        if (use == Use::Followed || !start.startsWith("data:image/"))
            m_context.report("hidden.attachment",
                             locate().saying("Another file is written into this address."));
        return m_context.addMember(QString("embedded file %1").arg(++m_embedded), Inclusion::Embedded,
                                   unpacking(isBase64 ? QByteArray::fromBase64(payload) : payload));
    }
    m_context.leaks.search(viewOf(QByteArray::fromPercentEncoding(plain.toUtf8().replace('+', ' '))), locate);
    if (start.startsWith("javascript:") || start.startsWith("vbscript:"))
        m_context.report("active.script", locate().saying("This address is a script.", plain));
    else if (start.contains(outside))
        m_context.report(
            "link.external",
            locate().saying(
                use == Use::Followed
                    ? "A link leads outside the file."
                    : "Opening the file fetches this, which tells its owner all that the address holds.",
                plain));
    return {};
}

} // namespace countersign
