#include "inspect/office/WordStyles.h"

#include <QColor>

namespace countersign {

void RunFormat::read(std::string_view element, const XmlAttributes& attributes)
{
    const XmlAttributes own = attributes.qualified();
    const bool isOn = own["val"].empty() || own.isTrue("val");
    if (element == "vanish")
        vanishes = isOn;
    else if (element == "sz")
        isTiny = own.number("val", 1e3) < 2 * kSmallestReadablePoints; // In half points.
    else if (element == "color")
        colour = hexColour(own.text("val"));
    else if (element == "shd")
        shading = hexColour(own.text(own["val"] == "solid" ? "color" : "fill"));
    else if (const QColor named = QColor::fromString(own.text("val"));
             element == "highlight" && named.isValid())
        highlight = named.rgb();
}

RunFormat RunFormat::over(const RunFormat& base) const
{
    const auto either = [&](auto field) { return this->*field ? this->*field : base.*field; };
    return {either(&RunFormat::vanishes), either(&RunFormat::isTiny), either(&RunFormat::colour),
            either(&RunFormat::shading), either(&RunFormat::highlight)};
}

bool RunFormat::isUnseen(std::optional<QRgb> page) const
{
    // With no colour of its own, text stands out from shading, but not from a highlight.
    const auto background = highlight ? highlight : shading ? shading : page;
    const bool blendsIn = background && (colour || highlight) && blends(colour.value_or(0), *background);
    return vanishes.value_or(false) || isTiny.value_or(false) || blendsIn;
}

class WordStyles::Visitor : public XmlVisitor {
public:
    WordStyles result;

    void start(std::string_view element, const XmlAttributes& attributes) override
    {
        const XmlAttributes own = attributes.qualified();
        if (element == "style") {
            m_name = own.text("styleId");
            if (own["type"] == "paragraph" && own.isTrue("default"))
                result.m_defaultParagraphStyle = m_name;
        } else if (element == "basedOn") {
            result.m_styles[m_name].basedOn = own.text("val");
        } else if (element == "tblStylePr") {
            m_isConditional = true;
        } else if (!m_isConditional || element == "vanish") {
            result.m_styles[m_name].format.read(element, attributes);
        }
    }

    void end(std::string_view element, std::string_view) override
    {
        m_isConditional = m_isConditional && element != "tblStylePr";
        if (element == "style")
            m_name.clear();
    }

private:
    QString m_name;
    bool m_isConditional = false;
};

Result<WordStyles> WordStyles::read(const Zip& zip, const QString& part)
{
    Visitor visitor;
    if (!part.isEmpty())
        TRY(readXml(zip, part, visitor));
    return visitor.result;
}

RunFormat WordStyles::format(const QString& style) const
{
    constexpr int kMaxAncestors = 64;
    RunFormat all;
    QString name = style;
    for (int step = 0; step < kMaxAncestors && !name.isEmpty(); ++step) {
        const Style found = m_styles.value(name);
        all = all.over(found.format);
        name = found.basedOn;
    }
    return all;
}

} // namespace countersign
