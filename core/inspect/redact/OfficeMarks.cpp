#include "inspect/redact/OfficeMarks.h"

#include "inspect/office/WordFields.h"

#include <span>

namespace countersign {
namespace {

using XmlFate = XmlNode::Fate;

bool isSwitchedOn(const QString& value)
{
    return !value.isEmpty() && !isOneOf(value, u"0 false off");
}

/// The last paragraph takes the content of those before it, and keeps its own format.
void joinIntoLast(const std::vector<XmlNode*>& paragraphs)
{
    if (paragraphs.size() < 2)
        return;
    std::vector<XmlNode> content;
    for (XmlNode* each : std::span(paragraphs).first(paragraphs.size() - 1)) {
        std::erase_if(each->children, [](const XmlNode& child) { return child.is(u"pPr"); });
        std::ranges::move(each->children, std::back_inserter(content));
        *each = {};
    }
    XmlNode& last = *paragraphs.back();
    const XmlNode* format = last.child({u"pPr"});
    last.children.insert(last.children.begin() + (format ? format - last.children.data() + 1 : 0),
                         std::make_move_iterator(content.begin()), std::make_move_iterator(content.end()));
}

/// A paragraph whose end was deleted runs on into the next.
void joinParagraphs(XmlNode& parent)
{
    std::vector<XmlNode*> run;
    for (XmlNode& each : parent.children) {
        if (each.is(u"p"))
            run.push_back(&each);
        const bool hasEnd = each.is(u"p") && !each.child({u"pPr", u"rPr", u"del"})
                            && !each.child({u"pPr", u"rPr", u"moveFrom"});
        if (hasEnd || each.isAmong(u"tbl sdt"))
            joinIntoLast(std::exchange(run, {}));
    }
    joinIntoLast(run);
}

void acceptChanges(XmlNode& part)
{
    part.forEach(joinParagraphs);
    part.prune([](const XmlNode& element) {
        const QStringView name = element.localName();
        if (element.is(u"ins")
            || (element.is(u"moveTo") && !element.child({u"pt"}))) // In a shape, that moves a pen.
            return XmlFate::Unwrap;
        const bool isMark = name.endsWith(u"Change") && name != u"clrChange";
        const bool isRange
            = (name.startsWith(u"move") || name.startsWith(u"customXml")) && name.contains(u"Range");
        const bool isDeleted = element.isAmong(u"del moveFrom cellIns cellMerge trackRevisions")
                               || element.child({u"trPr", u"del"}) || element.child({u"tcPr", u"cellDel"});
        return isMark || isRange || isDeleted ? XmlFate::Drop : XmlFate::Keep;
    });
    part.prune([](const XmlNode& element) {
        return element.is(u"tbl") && !element.descendant(u"tr") ? XmlFate::Drop : XmlFate::Keep;
    });
}

bool isOfWord(const XmlNode& part)
{
    return std::ranges::any_of(part.attributes, [](const auto& attribute) {
        return attribute.second.contains("/wordprocessingml/");
    });
}

void removeExplicitlyHidden(XmlNode& part)
{
    bool hasLostShape = false;
    part.prune([&](XmlNode& element) {
        if (const XmlNode* vanish = element.is(u"r") ? element.child({u"rPr", u"vanish"}) : nullptr;
            vanish && (vanish->attributes.empty() || isSwitchedOn(vanish->attribute(u"val"))))
            // A field may end in another run, so its frame stays.
            std::erase_if(element.children,
                          [](const XmlNode& child) { return !child.isAmong(u"rPr fldChar instrText"); });
        if (!element.isAmong(u"drawing sp pic grpSp graphicFrame cxnSp wsp"))
            return XmlFate::Keep;
        const XmlNode* properties = element.descendant(element.is(u"drawing") ? u"docPr" : u"cNvPr");
        const bool isHidden = properties && isSwitchedOn(properties->attribute(u"hidden"));
        hasLostShape = hasLostShape || isHidden;
        return isHidden ? XmlFate::Drop : XmlFate::Keep;
    });
    if (hasLostShape) // PowerPoint will not open a slide that animates a shape that is not there.
        part.dropAll(u"timing");
}

/// Leaves a field's last result as plain text.
void unlinkFields(XmlNode& part, const std::function<bool(const QString&)>& isUnwanted)
{
    struct Field {
        QString instruction;
        std::vector<XmlNode*> frame;
    };
    std::vector<Field> open;
    std::vector<XmlNode*> unwanted;
    part.forEach([&](XmlNode& element) {
        if (!element.isAmong(u"fldChar instrText"))
            return;
        const QString stage = element.attribute(u"fldCharType");
        if (stage == "begin")
            open.emplace_back();
        if (open.empty())
            return;
        open.back().frame.push_back(&element);
        open.back().instruction += element.allText();
        if (stage != "end")
            return;
        if (isUnwanted(open.back().instruction))
            std::ranges::copy(open.back().frame, std::back_inserter(unwanted));
        open.pop_back();
    });
    for (XmlNode* element : unwanted)
        element->name.clear(); // It is now text, of which it has none.
    part.prune([&](const XmlNode& element) {
        return element.is(u"fldSimple") && isUnwanted(element.attribute(u"instr")) ? XmlFate::Unwrap
                                                                                   : XmlFate::Keep;
    });
}

bool isUnwantedField(const QString& field, const Redaction& redaction)
{
    const WordField kind = kindOfWordField(field);
    if (kind == WordField::Program)
        return redaction.strips("active.macro");
    if (kind == WordField::OtherFile)
        return redaction.strips("link.workbook");
    return (kind == WordField::Link || kind == WordField::Bookmark || kind == WordField::Picture)
           && (field.contains(kRemovedMark)
               || std::ranges::any_of(redaction.ownFindings(), [&](const Finding& finding) {
                      return finding.code == "link.external" && !finding.excerpt.isEmpty()
                             && field.contains(finding.excerpt.chopped(1));
                  }));
}

void removeColumns(XmlNode& table, const Copying& copying)
{
    const XmlNode* header = table.child({u"tr"});
    bool isRegular = header != nullptr;
    table.forEach([&](const XmlNode& element) {
        isRegular = isRegular && !element.isAmong(u"gridSpan gridBefore hMerge")
                    && element.attribute(u"gridSpan").isEmpty()
                    && !(element.is(u"tr") && element.child({u"sdt"}));
    });
    if (!isRegular)
        return;
    QStringList headings;
    for (const XmlNode& cell : header->children) {
        if (cell.is(u"tc"))
            headings.append(cell.allText());
    }
    const std::vector<size_t> columns = copying.columnsAmong(headings, false);
    const std::function<void(XmlNode&)> removeIn = [&](XmlNode& parent) {
        size_t position = 0;
        std::erase_if(parent.children, [&](const XmlNode& cell) {
            return cell.isAmong(u"tc gridCol") && std::ranges::count(columns, position++) > 0;
        });
        for (XmlNode& child : parent.children) {
            if (!child.is(u"tc"))
                removeIn(child);
        }
    };
    removeIn(table);
}

bool refersToAny(const XmlNode& element, const QSet<QString>& ids)
{
    return std::ranges::any_of(element.attributes, [&](const auto& attribute) {
        return attribute.first.contains(':') && ids.contains(attribute.second)
               && isOneOf(withoutPrefix(attribute.first), u"id embed link pict href relid dm");
    });
}

/// Whether the element itself must go.
bool sever(XmlNode& element, const QSet<QString>& ids)
{
    constexpr QStringView kEssentials
        = u"blip>blipFill blip>buBlip blipFill>pic blipFill>bgPr bgPr>bg pic>graphicData chart>graphicData "
          u"relIds>graphicData oleObj>graphicData oleObj>Choice oleObj>Fallback Choice>AlternateContent "
          u"AlternateContent>graphicData graphicData>graphic graphic>inline graphic>anchor "
          u"graphic>graphicFrame "
          u"inline>drawing anchor>drawing imagedata>shape media>ext svgBlip>ext commentRel>ext";
    // An embedded object leaves the picture of itself.
    if (const XmlNode* object = element.is(u"graphicFrame") ? element.descendant(u"oleObj") : nullptr;
        object && refersToAny(*object, ids) && element.descendant(u"pic"))
        element = XmlNode(*element.descendant(u"pic"));
    if (element.is(u"blip") && !element.attribute(u"embed").isEmpty()
        && !ids.contains(element.attribute(u"embed")))
        std::erase_if(element.attributes,
                      [&](const auto& attribute) { return ids.contains(attribute.second); });
    if (refersToAny(element, ids))
        return true;

    bool hasLostEssential = false;
    for (XmlNode& child : element.children) {
        if (child.name.isEmpty() || !sever(child, ids))
            continue;
        hasLostEssential
            = hasLostEssential
              || isOneOf(child.localName().toString() + '>' + element.localName().toString(), kEssentials);
        child = {};
    }
    return hasLostEssential;
}

} // namespace

void removeOfficeMarks(XmlNode& part, const Copying& copying)
{
    const Redaction& redaction = copying.redaction;
    const bool isWords = isOfWord(part);
    if (redaction.strips("hidden.tracked_change") && isWords)
        acceptChanges(part);
    if (redaction.strips("hidden.comment"))
        part.dropAll(u"commentRangeStart commentRangeEnd commentReference");
    if (redaction.strips("hidden.metadata"))
        part.dropAll(u"docVars rsids dataBinding custDataLst");
    if (redaction.strips("link.workbook"))
        part.dropAll(u"mailMerge");
    if (redaction.stripsAll("hidden.text") || redaction.strips("hidden.picture"))
        removeExplicitlyHidden(part);
    unlinkFields(part, [&](const QString& field) { return isUnwantedField(field, redaction); });
    part.forEach([&](XmlNode& element) {
        if (element.is(u"tbl") && !redaction.columns.isEmpty())
            removeColumns(element, copying);
        // A chart's figure is there or is not.
        if (element.isAmong(u"numCache numLit"))
            std::erase_if(element.children,
                          [](const XmlNode& point) { return point.allText().contains(kRemovedMark); });
        // A cut can leave a space at the edge of a run, where Word would drop it.
        if (element.isAmong(u"t delText") && !element.name.startsWith("a:") && isWords
            && element.allText().trimmed() != element.allText())
            element.setAttribute("xml:space", "preserve");
    });
}

void severRelationships(XmlNode& part, const QSet<QString>& ids)
{
    part.prune([&](const XmlNode& element) {
        return element.is(u"hyperlink") && refersToAny(element, ids) ? XmlFate::Unwrap : XmlFate::Keep;
    });
    sever(part, ids);
}

} // namespace countersign
