#include "base/Limits.h"
#include "findings/MediaTypes.h"
#include "inspect/Utf8.h"
#include "inspect/redact/HiddenPassages.h"
#include "inspect/redact/WordEraser.h"
#include "inspect/redact/XmlTree.h"
#include "inspect/text/ParsedPage.h"

#include <QRegularExpression>

namespace countersign {
namespace {

/// Changes a page's source only where something goes, so all else stays as it was written.
class PageEditor {
public:
    PageEditor(const Copying& copying, const QString& source)
        : m_redaction(copying.redaction)
        , m_chosen(copying.redaction.ownFindings())
        , m_eraser(copying)
        , m_source(source.toStdString())
    {
    }

    /// With no `hidden`, only elements and attributes are removed.
    Result<QString> edit(HiddenPassages* hidden)
    {
        const ParsedPage page = TRY(parsePage(m_source));
        for (const GumboNode* node : itemsOf<GumboNode>(page->document->v.document.children))
            visit(*node, false);
        if (hidden) {
            hidden->cutIn(m_flows);
            for (TextFlow& flow : m_flows) {
                m_eraser.cutIn(flow);
                flow.applyCuts();
            }
        }
        for (const Piece& piece : m_pieces) {
            const QString written = piece.form == Form::Raw ? piece.text : piece.text.toHtmlEscaped();
            if (piece.text != piece.original)
                m_edits.push_back({piece.range, piece.form == Form::Quoted    ? '"' + written + '"'
                                                : piece.form == Form::Comment ? "<!--" + written + "-->"
                                                                              : written});
        }
        std::ranges::stable_sort(m_edits, {}, [](const Edit& each) { return each.range.begin; });
        std::string copy;
        qsizetype at = 0;
        for (const Edit& each : m_edits) {
            if (each.range.begin < at || each.range.end < each.range.begin)
                continue;
            copy += m_source.substr(at, each.range.begin - at) + each.text.toStdString();
            at = each.range.end;
        }
        return QString::fromStdString(copy + m_source.substr(at));
    }

private:
    enum class Form : std::uint8_t { Text, Raw, Quoted, Comment };
    struct Piece {
        TextRange range; ///< In bytes of the source, as an edit's is.
        Form form;
        QString original;
        QString text;
    };
    struct Edit {
        TextRange range;
        QString text;
    };

    /// Empty for what the parser has supplied itself.
    TextRange rangeOf(const GumboStringPiece& written) const
    {
        if (written.length == 0 || written.data < m_source.data()
            || written.data + written.length > m_source.data() + m_source.size())
            return {};
        return {written.data - m_source.data(), written.data + written.length - m_source.data()};
    }

    void addPiece(TextFlow& flow, const GumboStringPiece& written, Form form, const QString& text)
    {
        if (const TextRange range = rangeOf(written); range.end > 0)
            flow.add(m_pieces.emplace_back(Piece{range, form, text, text}).text);
    }

    void visit(const GumboNode& node, bool isCode)
    {
        if (isElementNode(node))
            visitElement(node.v.element);
        else if (node.type == GUMBO_NODE_COMMENT && m_redaction.stripsAll("hidden.comment"))
            m_edits.push_back({rangeOf(node.v.text.original_text)});
        else if (node.type == GUMBO_NODE_COMMENT)
            addPiece(m_flows.emplace_back(), node.v.text.original_text, Form::Comment, node.v.text.text);
        else
            addPiece(isCode ? m_flows.emplace_back() : m_flows.front(), node.v.text.original_text,
                     isCode ? Form::Raw : Form::Text, node.v.text.text);
    }

    void visitElement(const GumboElement& element)
    {
        const QString tag = toQString(tagOf(element));
        const TextRange start = rangeOf(element.original_tag);
        if (start.end > 0 && isUnwanted(element, tag)) {
            const qsizetype end
                = std::max<qsizetype>({start.end, rangeOf(element.original_end_tag).end,
                                       element.children.length > 0 ? element.end_pos.offset : 0});
            m_edits.push_back({{start.begin, std::min<qsizetype>(end, std::ssize(m_source))}});
            return;
        }
        for (const GumboAttribute* attribute : itemsOf<GumboAttribute>(element.attributes)) {
            const QString name = attribute->name;
            const QString value = attribute->value;
            const TextRange written = rangeOf(attribute->original_name);
            if (isUnwanted(name, value, tag))
                m_edits.push_back({{written.begin,
                                    value.isEmpty() ? written.end : rangeOf(attribute->original_value).end}});
            else if (!value.isEmpty() && !value.startsWith("data:")
                     && !isOneOf(name, u"style class type width height d points"))
                addPiece(m_flows.emplace_back(), attribute->original_value, Form::Quoted, value);
        }
        const bool isBlock = !staysWithinLine(tagOf(element));
        if (isBlock)
            m_flows.front().addFixed(u" ");
        for (const GumboNode* child : itemsOf<GumboNode>(element.children))
            visit(*child, isOneOf(tag, u"script style"));
        if (isBlock)
            m_flows.front().addFixed(u" ");
    }

    bool isUnwanted(const GumboElement& element, const QString& tag) const
    {
        const auto attribute = [&](const char* name) {
            const GumboAttribute* found = gumbo_get_attribute(&element.attributes, name);
            return found ? std::optional(QString(found->value).toLower()) : std::nullopt;
        };
        if (isOneOf(tag, u"script handler iframe frame object embed applet portal")
            || attribute("http-equiv") == "refresh")
            return m_redaction.strips("active.script");
        if (tag == "meta")
            return attribute("name").value_or("viewport") != "viewport"
                   && m_redaction.strips("hidden.metadata");
        if (tag == "input" && attribute("type") == "hidden")
            return m_redaction.strips("hidden.text");
        return (attribute("hidden") || isOneOf(tag, u"template noscript"))
               && m_redaction.stripsAll("hidden.text");
    }

    bool isUnwanted(const QString& name, const QString& value, const QString& tag) const
    {
        static const QRegularExpression ignored(R"([\x00-\x20])");
        const QString address = value.left(kKiB).remove(ignored).toLower();
        if ((name.startsWith("on") && name.size() > 2) || address.startsWith("javascript:")
            || address.startsWith("vbscript:"))
            return m_redaction.strips("active.script");
        if (address.startsWith("data:") && (tag == "a" || !address.startsWith("data:image/")))
            return m_redaction.strips("hidden.attachment");
        return std::ranges::any_of(m_chosen, [&](const Finding& finding) {
            return finding.code == "link.external" && !finding.excerpt.isEmpty()
                   && (finding.excerpt.endsWith(u'…') ? value.startsWith(finding.excerpt.chopped(1))
                                                      : value.trimmed() == finding.excerpt);
        });
    }

    const Redaction& m_redaction;
    Findings m_chosen;
    WordEraser m_eraser;
    std::string m_source;
    TextFlows m_flows = TextFlows(1); ///< The first is what the page says.
    std::deque<Piece> m_pieces;
    std::vector<Edit> m_edits;
};

} // namespace

Result<QString> copyPageSource(const Copying& copying, QString source, const QString& type)
{
    // A reviewer is shown the source, so that is where hidden passages are looked for first.
    HiddenPassages hidden(copying);
    TextFlows flows(1);
    flows.front().add(source);
    hidden.cutIn(flows);
    if (type == kMarkdown)
        WordEraser(copying).cutIn(flows.front());
    flows.front().applyCuts();
    if (type == kHtml)
        return PageEditor(copying, source).edit(&hidden);

    // Markdown may quote HTML as code, so its tags are touched only if the check found fault with one.
    Copying narrowed = copying;
    narrowed.redaction.keepsOtherHidden = true;
    std::erase_if(narrowed.redaction.removals,
                  [](const Removal& each) { return each.finding.code == "hidden.comment"; });
    return PageEditor(narrowed, source).edit(nullptr);
}

} // namespace countersign
