#include "inspect/workbook/PlainRows.h"

#include <QVarLengthArray>

#include <re2/re2.h>

#include <deque>

namespace countersign {
namespace {

/// Only what is sound XML, and needs no more decoding than the five named entities.
std::string patternOfPlainRows()
{
    const std::string character
        = R"re((?:[^\x00-\x1F"&<>\x80-\xFF]|&(?:amp|apos|gt|lt|quot);|)re"
          R"re((?:[\xC2-\xDF]|\xE0[\xA0-\xBF]|[\xE1-\xEC\xEE][\x80-\xBF]|\xED[\x80-\x9F]|\xEF[\x80-\xBE]|)re"
          R"re((?:\xF0[\x90-\xBF]|[\xF1-\xF3][\x80-\xBF])[\x80-\xBF])[\x80-\xBF]))re";
    return R"re((?:<table:table-row(?: table:style-name="\w{1,7}"| table:number-rows-repeated="\d{1,7}")*>)re"
           R"re((?:<table:table-cell(?: table:style-name="\w{1,7}"| table:number-columns-repeated="\d{1,5}"|)re"
           R"re( (?:office|calcext):value-type="[a-z]{1,10}"| (?:office:(?:date-)?value|table:formula)=")re"
           + character + R"re(*")*(?:/>|>(?:<text:p>(?:"|)re" + character
           + R"re()*</text:p>)*</table:table-cell>))*</table:table-row>)+)re";
}

/// In the order of a stand-in's attributes.
enum Prefix : std::uint8_t { TextPrefix, TablePrefix, OfficePrefix, CalcextPrefix };

/// It has an attribute for each prefix that the run uses, so that expat says what each means in this place,
/// and refuses two that mean the same.
QByteArrayView standInFor(QByteArrayView run)
{
    return viewOf(run).find(" calcext:") == std::string_view::npos
               ? QByteArrayView(R"(<table:table-row text:a="" table:a="" office:a=""/>)")
               : QByteArrayView(R"(<table:table-row text:a="" table:a="" office:a="" calcext:a=""/>)");
}

/// Passes on a document's events, with a run's own in place of its stand-in's.
class RunExpander final : public XmlVisitor {
public:
    RunExpander(XmlVisitor& visitor, std::function<QByteArrayView(qint64)> runAt)
        : m_visitor(visitor)
        , m_runAt(std::move(runAt))
    {
    }

    void start(std::string_view element, const XmlAttributes& attributes) override
    {
        m_rest = element == "table-row" ? viewOf(m_runAt(extent().first)) : std::string_view();
        m_isInStandIn = !m_rest.empty();
        if (!m_isInStandIn)
            m_visitor.start(element, attributes);
        m_prefixes = attributes.all();
        while (!m_rest.empty() && !m_visitor.halt)
            tellNextTag();
        halt = m_visitor.halt;
    }

    void end(std::string_view element, std::string_view text) override
    {
        if (!std::exchange(m_isInStandIn, false))
            m_visitor.end(element, text);
        halt = m_visitor.halt;
    }

    void characters(std::string_view text) override
    {
        m_visitor.characters(text);
        halt = m_visitor.halt;
    }

    void aside(std::string_view text) override
    {
        m_visitor.aside(text);
        halt = m_visitor.halt;
    }

private:
    /// What comes before the next `mark`, which is passed too.
    std::string_view takeUntil(char mark)
    {
        const std::string_view taken = m_rest.substr(0, m_rest.find(mark));
        m_rest.remove_prefix(taken.size() + 1);
        return taken;
    }

    std::string_view decoded(std::string_view text)
    {
        if (text.find('&') == std::string_view::npos)
            return text;
        QByteArray bytes = QByteArrayView(text).toByteArray();
        bytes.replace("&apos;", "'").replace("&quot;", "\"").replace("&gt;", ">").replace("&lt;", "<");
        return m_decoded.emplace_back(bytes.replace("&amp;", "&").toStdString());
    }

    void takeAttributes()
    {
        m_attributes.clear();
        for (QVarLengthArray<std::string_view, 8> names; m_rest.front() == ' ' && !m_visitor.halt;) {
            const std::string_view name = takeUntil('=').substr(1);
            if (names.contains(name))
                m_visitor.halt = damaged("Its XML is not sound: duplicate attribute.").value();
            names.append(name);
            m_rest.remove_prefix(1);
            const Prefix prefix = name.starts_with("table")    ? TablePrefix
                                  : name.starts_with("office") ? OfficePrefix
                                                               : CalcextPrefix;
            m_attributes.push_back(
                {name.substr(name.find(':') + 1), decoded(takeUntil('"')), m_prefixes[prefix].space});
        }
    }

    void tellNextTag()
    {
        m_decoded.clear();
        const bool isEnd = m_rest[1] == '/';
        takeUntil(':');
        const std::string_view element = m_rest.front() == 'p'             ? "p"
                                         : m_rest.starts_with("table-row") ? "table-row"
                                                                           : "table-cell";
        m_rest.remove_prefix(element.size());
        takeAttributes();
        if (m_visitor.halt)
            return;
        const bool isEmpty = !takeUntil('>').empty();
        if (!isEnd)
            m_visitor.start(element, XmlAttributes(m_attributes));

        std::string_view text;
        if (element == "p") {
            text = decoded(takeUntil('<'));
            takeUntil('>');
        }
        if (!text.empty() && !m_visitor.halt)
            m_visitor.characters(text);
        if ((isEnd || isEmpty || element == "p") && !m_visitor.halt)
            m_visitor.end(element, text);
    }

    XmlVisitor& m_visitor;
    std::function<QByteArrayView(qint64)> m_runAt;
    std::string_view m_rest; ///< Of the run.
    std::span<const XmlAttribute> m_prefixes; ///< The stand-in's attributes.
    std::vector<XmlAttribute> m_attributes;
    std::deque<std::string> m_decoded;
    bool m_isInStandIn = false;
};

} // namespace

PlainRuns plainRowsIn(QByteArrayView content)
{
    static const RE2 plainRows(patternOfPlainRows(), RE2::Latin1);
    const std::string_view all = viewOf(content);
    PlainRuns runs;
    for (size_t at = 0; (at = all.find("<table:table-row", at)) != std::string_view::npos;) {
        re2::StringPiece rest(all.data() + at, all.size() - at);
        const size_t end = RE2::Consume(&rest, plainRows) ? all.size() - rest.size() : at;
        if (end > at)
            runs.emplace_back(all.substr(at, end - at));
        at = std::max(end, at + 1);
    }
    return runs;
}

Abridgement::Abridgement(const std::vector<QByteArrayView>& parts, const PlainRuns& runs)
{
    qint64 offset = 0;
    qint64 leftOut = 0;
    const auto add = [&](QByteArrayView piece) {
        m_pieces.push_back(piece);
        offset += piece.size();
    };
    for (const QByteArrayView part : parts) {
        const char* copied = part.begin();
        for (auto run = std::ranges::lower_bound(runs, copied, {}, &QByteArrayView::data);
             run != runs.end() && run->end() <= part.end(); ++run) {
            add({copied, run->begin()});
            const QByteArrayView standIn = standInFor(*run);
            leftOut += run->size() - standIn.size();
            m_standIns[offset] = {*run, leftOut};
            add(standIn);
            copied = run->end();
        }
        add({copied, part.end()});
    }
}

qint64 Abridgement::originalOffset(qint64 offset) const
{
    const auto after = m_standIns.lower_bound(offset);
    return offset + (after == m_standIns.begin() ? 0 : std::prev(after)->second.bytesLeftOut);
}

Result<> Abridgement::readWhole(XmlVisitor& visitor) const
{
    RunExpander expander(visitor, [this](qint64 offset) {
        return isStandIn(offset) ? m_standIns.at(offset).run : QByteArrayView();
    });
    return readXml(m_pieces, expander);
}

} // namespace countersign
