#include "inspect/text/Css.h"

#include <QColor>
#include <QRegularExpression>

namespace countersign {
namespace {

/// Without comments, and with escapes undone, as either can disguise a word.
QString plainCss(QString css)
{
    // No comment begins in an escape, a string or an address.
    static const QRegularExpression comment(
        R"re((?:\\.|"(?:[^"\\\n]++|\\.)*+"?|'(?:[^'\\\n]++|\\.)*+'?|\burl\([^)"']*+\))(*SKIP)(*FAIL))re"
        R"(|/\*.*?(\*/|\z)|<!--|-->)",
        QRegularExpression::DotMatchesEverythingOption | QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression escape(R"(\\(?:([0-9A-Fa-f]{1,6})\s?|(?=[A-Za-z])))");
    css.remove(comment);
    QString plain;
    qsizetype copied = 0;
    for (const QRegularExpressionMatch& match : escape.globalMatch(css)) {
        plain += css.sliced(copied, match.capturedStart() - copied);
        if (match.hasCaptured(1))
            plain += QChar(match.captured(1).toUShort(nullptr, 16));
        copied = match.capturedEnd();
    }
    return plain + css.sliced(copied);
}

void applyOver(Declarations& style, const Declarations& later)
{
    if (!conceals(style))
        style.insert(later);
}

} // namespace

Declarations parseDeclarations(const QString& css)
{
    Declarations all;
    Declarations important;
    for (const QString& declaration : plainCss(css).toLower().split(';', Qt::SkipEmptyParts)) {
        const QString value = declaration.section(':', 1);
        (value.contains('!') ? important : all)[declaration.section(':', 0, 0).trimmed()]
            = value.section('!', 0, 0).trimmed();
    }
    all.insert(important);
    return all;
}

QStringList addressesIn(const QString& css)
{
    static const QRegularExpression address(
        R"re((?:url\(|@import|image-set\(|\dx\s*,(?=\s*["']))\s*(?|"([^"]*)"|'([^']*)'|(?!url\()([^\s)"';][^\s)]*)))re",
        QRegularExpression::CaseInsensitiveOption);
    QStringList addresses;
    for (const QRegularExpressionMatch& match : address.globalMatch(plainCss(css)))
        addresses.append(match.captured(1));
    return addresses;
}

std::optional<QRgb> cssColour(const QString& value)
{
    static const QRegularExpression channels(
        R"(\Argba?\(\s*(\d+)[\s,]+(\d+)[\s,]+(\d+)(?:[\s,/]+1)?\s*\)\z)");
    if (const QRegularExpressionMatch match = channels.match(value); match.hasMatch())
        return qRgb(match.captured(1).toInt(), match.captured(2).toInt(), match.captured(3).toInt());
    const QColor colour = QColor::fromString(value);
    return colour.isValid() && colour.alpha() == 255 ? std::optional(colour.rgb()) : std::nullopt;
}

bool conceals(const Declarations& style)
{
    constexpr double kFaintest = 0.05;
    constexpr double kOffScreenPoints = 500;
    static const QRegularExpression nothingLeft(
        R"(rect\(\s*[01](px)?[\s,]+[01](px)?[\s,]+[01](px)?|inset\(\s*(50|100)%|scale[xy]?\(\s*0\s*[,)])");
    static const QRegularExpression transparent(
        R"(\Atransparent\z|\A(rgb|hsl)a?\((?:[^,/]+,[^,/]+,[^,/]+,|[^,/]+/)\s*0(\.0\d*)?\s*\)\z|\A#(\w{6}00|\w{3}0)\z)");
    const auto points = [&](const char* name, double fallback) {
        return lengthInPoints(style.value(name)).value_or(fallback);
    };
    const auto isFaint = [&](const char* name) {
        return !style.value(name).isEmpty() && QString(style[name]).remove('%').toDouble() < kFaintest
               && style[name].front() <= u'9';
    };
    const auto isAny = [](std::initializer_list<const char*> names, auto test) {
        return std::ranges::any_of(names, test);
    };
    if (style.isEmpty())
        return false;
    return style["display"] == "none" || style["visibility"] == "hidden" || style["visibility"] == "collapse"
           || style["content-visibility"] == "hidden" || isFaint("opacity")
           || style["color"].contains(transparent)
           || points("font-size", kSmallestReadablePoints)
                  < (style["font-size"].endsWith("em") ? 1 : kSmallestReadablePoints)
           || isAny(
               {"clip", "clip-path", "transform"},
               [&](const char* name) { return style[name].contains(nothingLeft); })
           || isAny(
               {"left", "top", "right", "text-indent", "margin-left", "margin-top"},
               [&](const char* name) { return points(name, 0) < -kOffScreenPoints; })
           || (style["overflow"] == "hidden"
               && isAny(
                   {"width", "height", "max-width", "max-height"},
                   [&](const char* name) { return points(name, 2) < 2; }));
}

void StyleSheet::add(const QString& css)
{
    static const QRegularExpression block(R"(([^{};]*+)\{([^{}]*+)\}|[^{};]++)");
    static const QRegularExpression step(R"([\s>+~]+)");
    static const QRegularExpression part(R"([.#]?[\w-]+|\*)");
    for (const QRegularExpressionMatch& match : block.globalMatch(plainCss(css))) {
        const Declarations declarations = parseDeclarations(match.captured(2));
        for (const QString& selector : match.captured(1).toLower().split(',')) {
            // One that depends on a state or an attribute would be taken to hide far more than it does.
            const QString last = selector.trimmed().section(step, -1);
            if (last.isEmpty() || selector.contains('@') || last.contains(':') || last.contains('['))
                continue;
            Rule rule{{}, declarations};
            for (const QRegularExpressionMatch& need : part.globalMatch(last))
                rule.needs.append(need.captured());
            const QString earlier = selector.trimmed().chopped(last.size());
            if (!earlier.contains('+') && !earlier.contains('~') && !earlier.contains('[')
                && !earlier.contains(':')) {
                for (const QRegularExpressionMatch& need : part.globalMatch(earlier))
                    rule.needsAbove.append(need.captured());
                rule.needsAbove.removeAll("*");
            }
            if (!rule.needs.isEmpty())
                m_rules[rule.needs.back()].push_back(rule);
        }
    }
}

QString forWideScreens(QString css)
{
    // Any one of a list of queries is enough for a rule to apply, so each must be narrow.
    static const QString query
        = R"((?![^{};,]*\bnot\b)(?=[^{};,]*(?:\bprint\b|max-(?:device-)?width))[^{};,]*+)";
    static const QRegularExpression narrow("@media" + query + "(?:," + query
                                               + R"()*+\{(?:[^{}]++|\{[^{}]*+\})*+\})",
                                           QRegularExpression::CaseInsensitiveOption);
    return css.remove(narrow);
}

QStringList StyleSheet::namesOf(const QString& tag, const QString& id, const QString& classes)
{
    QStringList has{"*", tag.toLower()};
    for (const QString& name : classes.toLower().simplified().split(' ', Qt::SkipEmptyParts))
        has.append('.' + name);
    return has << '#' + id.toLower();
}

Declarations StyleSheet::styleOf(const QString& tag, const QString& id, const QString& classes,
                                 const QString& style, const QStringList* above) const
{
    const QStringList has = namesOf(tag, id, classes);
    Declarations all;
    for (const QString& key : std::as_const(has)) {
        const auto rules = m_rules.constFind(key);
        for (size_t index = 0; rules != m_rules.cend() && index < rules->size(); ++index) {
            const Rule& rule = (*rules)[index];
            if (std::ranges::all_of(rule.needs, [&](const QString& need) { return has.contains(need); })
                && (!above || std::ranges::all_of(rule.needsAbove, [&](const QString& need) {
                       return above->contains(need);
                   })))
                applyOver(all, rule.declarations);
        }
    }
    if (!style.isEmpty())
        applyOver(all, parseDeclarations(style));
    return all;
}

} // namespace countersign
