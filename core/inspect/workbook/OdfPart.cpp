#include "inspect/workbook/OdfPart.h"

#include "inspect/office/CompoundFile.h"
#include "inspect/office/Parts.h"
#include "inspect/workbook/Formula.h"
#include "inspect/workbook/OdsSheet.h"

namespace countersign {

std::optional<Finding> findingOfOdfElement(std::string_view element, const XmlAttributes& attributes)
{
    const QString address = attributes.text("href");
    const auto found = [&](const char* code, const char* message) {
        return Finding{.code = code, .message = message, .excerpt = address};
    };
    // A table of contents has a source too, which is the document itself.
    const bool isOfIndex = element.ends_with("index-source") || element == "table-of-content-source"
                           || element == "bibliography-source";
    if (element == "script" || element == "control"
        || (element == "event-listener" && attributes["action"].empty()) || attributes["action"] == "execute")
        return found("active.macro", kHasMacros);
    if (element == "applet" || element == "plugin" || element == "floating-frame")
        return found("active.script", "It embeds a program or a page.");
    if (element.starts_with("dde-"))
        return found("active.formula", kReachesOutside);
    if ((element.ends_with("-source") && !isOfIndex) || element.starts_with("database-source"))
        return found("link.workbook", kDrawsOnOthers);
    if (element == "binary-data")
        return found("hidden.attachment", kHasAttachment);
    if (address.contains(':') || address.startsWith("../") || address.startsWith('/'))
        return found(element == "object" || element == "object-ole" ? "link.workbook" : "link.external",
                     element == "a" ? kLinksOutside : kMayFetch);
    return std::nullopt;
}

OdfPartVisitor::OdfPartVisitor(QString part, OdsStyles& styles)
    : m_part(std::move(part))
    , m_styles(styles)
{
}

void OdfPartVisitor::start(std::string_view element, const XmlAttributes& attributes)
{
    static const std::map<std::string_view, Role> roles{
        {"annotation", Role::Comment}, {"tracked-changes", Role::Change}, {"chart", Role::Drawing},
        {"shapes", Role::Drawing},     {"master-page", Role::Furniture},  {"content-validations", Role::Help},
        {"styles", Role::Format},      {"automatic-styles", Role::Format}};
    if (++m_depth == 1)
        rootTagEnd = extent().second;
    const bool isCellOrText = element == "table-cell" || element == "p" || element == "table-row";
    for (const auto& [name, value, space] : attributes.all()) {
        const bool isValue = isInCells() && isCellOrText && (name.ends_with("value") || name == "formula");
        if (!isValue)
            keepSetting(value);
        if ((name == "condition" || name == "expression" || (name == "value" && element == "condition"))
            && reachesOutside(value))
            note("active.formula", kReachesOutside, value);
    }
    if (isCellOrText)
        return;

    hasDrawings = hasDrawings || isOdfShape(element);
    m_isInSpreadsheet = m_isInSpreadsheet || element == "spreadsheet";
    if (element == "table" && m_isInSpreadsheet && m_tableDepth == 0 && m_roleDepth == 0) {
        m_tableDepth = m_depth;
        tables.push_back({attributes.qualified().text("name"),
                          std::string(attributes.qualified()["style-name"]), extent().first});
    } else if (m_roleDepth == 0 && (roles.contains(element) || floatsOverCell(element))) {
        endPassage();
        m_role = roles.contains(element) ? roles.at(element) : Role::Drawing;
        m_roleDepth = m_depth;
    } else if (element == "s" || element == "tab" || element == "line-break") {
        characters(" ");
    }
    m_styles.start(element, attributes);
    noteElement(element, attributes.qualified());
}

void OdfPartVisitor::keepSetting(std::string_view value)
{
    if (value.empty())
        return;
    const size_t hash = 7 * value.size() + 3 * static_cast<size_t>(static_cast<uchar>(value.front()))
                        + static_cast<uchar>(value.back());
    if (std::string_view& recent = m_recentSettings[hash % m_recentSettings.size()]; recent != value)
        recent = *m_settings.emplace(value).first;
}

bool OdfPartVisitor::mentions(const QString& text) const
{
    return std::ranges::any_of(m_settings, [wanted = text.toStdString()](const std::string& setting) {
        return setting.find(wanted) != std::string::npos;
    });
}

void OdfPartVisitor::noteElement(std::string_view element, const XmlAttributes& attributes)
{
    if (element == "named-expression" || element == "named-range")
        m_names.add(attributes.text("name"),
                    attributes.text(element == "named-range" ? "cell-range-address" : "expression"), false);
    else if (const size_t list = attributes["condition"].find("is-in-list(\"");
             list != std::string_view::npos)
        m_lists.emplace_back(attributes["condition"].substr(attributes["condition"].find('(', list)));
    else if (element == "annotation")
        note("hidden.comment", kHasComments);
    else if (element.ends_with("-change") || element == "insertion" || element == "deletion"
             || element == "movement")
        note("hidden.tracked_change", "The workbook keeps its earlier values.");
    else if (const auto found = findingOfOdfElement(element, attributes))
        note(found->code, found->message, found->excerpt.toStdString());
}

void OdfPartVisitor::characters(std::string_view text)
{
    if (!isInCells())
        m_text += text;
}

void OdfPartVisitor::end(std::string_view element, std::string_view text)
{
    static constexpr auto kWithinLine = std::to_array<std::string_view>(
        {"span", "a", "s", "tab", "line-break", "page-number", "page-count", "sheet-name"});
    if (!m_text.empty() && std::ranges::find(kWithinLine, element) == kWithinLine.end())
        endPassage();
    if (element != "table-cell" && element != "p")
        m_styles.end(element, text);
    // A chart's own part uses the same elements for its title and ranges.
    if ((element == "title" || element == "desc") && m_role == Role::Drawing && !m_part.contains('/'))
        m_altTexts.emplace_back(m_tableDepth > 0 ? std::ssize(tables) - 1 : -1, text);
    if (m_depth == m_roleDepth) {
        m_role = Role::Other;
        m_roleDepth = 0;
    } else if (m_depth == m_tableDepth) {
        m_tableDepth = 0;
        tables.back().end = std::max(extent().first, extent().second);
    } else if (m_depth == 1) {
        rootEndTagBegin = extent().first;
    }
    --m_depth;
}

void OdfPartVisitor::aside(std::string_view text)
{
    note("hidden.text", kShownByNothing, text);
    m_settings.emplace(text);
}

void OdfPartVisitor::endPassage()
{
    if (const std::string_view text = trimmed(m_text); !text.empty())
        m_passages.push_back({m_role, m_tableDepth > 0 ? std::ssize(tables) - 1 : -1, toQString(text)});
    m_text.clear();
}

void OdfPartVisitor::note(const QString& code, const QString& message, std::string_view excerpt)
{
    Finding finding
        = placeIn(m_tableDepth > 0 ? std::ssize(tables) - 1 : -1).saying(message, toQString(excerpt));
    finding.code = code;
    if (m_findings.empty() || m_findings.back() != finding)
        m_findings.push_back(finding);
}

Finding OdfPartVisitor::placeIn(qint64 table) const
{
    return {.where = table < 0 ? "part " + m_part : QString("sheet \"%1\"").arg(tables[table].name),
            .table = table};
}

void OdfPartVisitor::report(ReaderContext& context, const QString& textCode, const QString& textMessage) const
{
    static const QMap<Role, QString> labels{{Role::Comment, "Comment"},
                                            {Role::Change, "Earlier"},
                                            {Role::Drawing, "Drawing"},
                                            {Role::Furniture, "In print"},
                                            {Role::Help, "Prompt"}};
    QStringList others;
    QMap<QString, qint64> firstLines;
    for (const Passage& passage : m_passages) {
        const Finding place = placeIn(passage.table);
        // Every sheet has a header and a footer that name it and count its pages.
        const bool isShown = labels.contains(passage.role)
                             && (passage.role != Role::Furniture || !isPageFurniture(passage.text));
        if (!isShown) {
            context.leaks.searchSetting(passage.text.toStdString(), fixedAt(place));
            if (passage.role == Role::Other && others.size() < FindingList::kMaxPerCode)
                others.append(passage.text);
            continue;
        }
        LineBuilder line;
        line.add(passage.text, passage.role == Role::Comment  ? Mark::Hidden
                               : passage.role == Role::Change ? std::optional(Mark::Deleted)
                                                              : std::nullopt);
        const qint64 index = context.showAndSearch(line.take(labels[passage.role]), {.where = place.where});
        const QString key = (passage.role == Role::Comment  ? "hidden.comment"
                             : passage.role == Role::Change ? "hidden.tracked_change"
                                                            : "")
                            + place.where;
        firstLines[key] = firstLines.value(key, index);
        if (passage.role == Role::Furniture)
            context.report("hidden.metadata", {.where = "a page's header or footer",
                                               .message = kOnlyInPrint,
                                               .excerpt = passage.text,
                                               .line = index});
    }
    for (Finding finding : m_findings) {
        finding.line = firstLines.value(finding.code + finding.where, -1);
        context.report(finding.code, finding);
    }
    m_names.report(context.findings);
    for (const std::string& list : m_lists)
        mentionList(context.findings, placeIn(-1), list);
    for (const auto& [table, text] : m_altTexts)
        mentionAltText(context.findings, placeIn(table), text);
    if (!others.isEmpty() && !textCode.isEmpty())
        context.report(textCode, placeIn(-1).saying(textMessage, others.join(" · ")));
    for (const std::string& setting : m_settings)
        context.leaks.searchSetting(setting, [&] { return placeIn(-1); });
}

} // namespace countersign
