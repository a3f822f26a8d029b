#include "inspect/office/Drawing.h"

#include "base/Text.h"
#include "inspect/office/CompoundFile.h"

namespace countersign {
namespace {

bool isShapeElement(std::string_view element)
{
    return element == "sp" || element == "pic" || element == "graphicFrame" || element == "cxnSp"
           || element == "grpSp";
}

/// The old kind of drawing, which workbooks keep for comments' boxes and for controls.
class VmlVisitor : public SearchingVisitor {
public:
    using SearchingVisitor::SearchingVisitor;

    void start(std::string_view element, const XmlAttributes& attributes) override
    {
        SearchingVisitor::start(element, attributes);
        shapesBesideNotes += (element == "shape" ? 1 : 0) - (attributes["ObjectType"] == "Note" ? 1 : 0);
        if (element == "FmlaMacro")
            m_context.report("active.macro", m_place.saying(kHasMacros));
    }

    void end(std::string_view, std::string_view text) override
    {
        m_context.leaks.searchSetting(trimmed(text), fixedAt(m_place));
    }

    qint64 shapesBesideNotes = 0;
};

} // namespace

std::optional<QRgb> drawingColour(std::string_view element, const XmlAttributes& attributes)
{
    const std::string_view value = attributes["val"];
    if (element == "srgbClr" || element == "sysClr")
        return hexColour(attributes.text(element == "sysClr" ? "lastClr" : "val"));
    if (value == "bg1" || value == "lt1" || value == "white")
        return kWhiteRgb;
    return value == "tx1" || value == "dk1" || value == "black" ? std::optional<QRgb>(0) : std::nullopt;
}

DrawingVisitor::DrawingVisitor(ReaderContext& context, const QString& part, Canvas canvas)
    : SearchingVisitor(context, part)
    , m_canvas(std::move(canvas))
    , m_shapes{{.isHidden = m_canvas.isHidden, .background = m_canvas.plainBackground}}
{
}

bool DrawingVisitor::isWithin(std::string_view element) const
{
    return std::ranges::find(m_open, element) != m_open.end();
}

void DrawingVisitor::start(std::string_view element, const XmlAttributes& attributes)
{
    SearchingVisitor::start(element, attributes);
    if (isShapeElement(element)) {
        Shape shape{m_open.size() + 1, m_shapes.back().isHidden, isWithin("grpSp"),
                    m_shapes.back().background};
        if (element == "graphicFrame") // A table's style colours its cells.
            shape.background.reset();
        m_shapes.push_back(shape);
    } else if (element == "r" || element == "fld") {
        m_isRunUnseen = false;
    } else if (element == "br") {
        m_line.add(" ");
    } else if (isWithin("rPr") || element == "rPr") {
        startRunProperty(element, attributes);
    } else {
        startShapeProperty(element, attributes);
    }
    if (const std::string_view action = attributes["action"]; action.starts_with("ppaction://macro")
                                                              || action.starts_with("ppaction://program")
                                                              || !attributes["macro"].empty())
        m_context.report("active.macro", m_place.saying("A shape runs a macro or a program."));
    m_open.emplace_back(element);
}

void DrawingVisitor::startShapeProperty(std::string_view element, const XmlAttributes& attributes)
{
    Shape& shape = m_shapes.back();
    const std::string_view parent = m_open.empty() ? std::string_view() : m_open.back();
    if (element == "cNvPr" && attributes.isTrue("hidden")) {
        shape.isHidden = true;
    } else if (element == "ph") {
        shape.placeholder = attributes["type"].empty() ? "body" : attributes["type"];
    } else if (element == "off") {
        shape.offset = {attributes.number("x"), attributes.number("y")};
    } else if (element == "ext" && parent == "xfrm" && !m_canvas.size.isEmpty() && !shape.isInGroup
               && m_shapes.size() > 1) {
        const QRectF box(shape.offset, QSizeF(attributes.number("cx") + 1, attributes.number("cy") + 1));
        shape.isHidden = shape.isHidden || !box.intersects({{}, m_canvas.size});
    } else if (element == "fillRef"
               || (parent == "spPr" && element.ends_with("Fill") && element != "noFill")) {
        shape.background.reset();
    } else if (parent == "solidFill" && m_open.size() > 1 && m_open[m_open.size() - 2] == "spPr") {
        shape.background = element == "srgbClr" ? drawingColour(element, attributes) : std::nullopt;
    } else if (element == "srcRect"
               && std::ranges::any_of(attributes.all(), [](const auto& side) { return side.value != "0"; })) {
        m_context.report("hidden.metadata", m_place.saying(kIsCropped));
    }
}

void DrawingVisitor::startRunProperty(std::string_view element, const XmlAttributes& attributes)
{
    constexpr double kFaintestAlpha = 5000; // In thousandths of a percent.
    const bool isOfFill
        = m_open.size() > 1 && m_open.back() == "solidFill" && m_open[m_open.size() - 2] == "rPr";
    const auto colour = isOfFill ? drawingColour(element, attributes) : std::nullopt;
    const auto background = m_shapes.back().background;
    if (element.starts_with("lum") || element == "shade" || element == "tint")
        m_isRunUnseen = m_isRunUnseen && !isWithin("solidFill"); // The colour is not what it seemed.
    else if ((element == "rPr" && attributes.number("sz", 1e4) < 100 * kSmallestReadablePoints)
             || (element == "noFill" && m_open.back() == "rPr")
             || (element == "alpha" && !isWithin("effectLst") && !isWithin("ln")
                 && attributes.number("val") < kFaintestAlpha)
             || (colour && background && blends(*colour, *background)))
        m_isRunUnseen = true;
}

void DrawingVisitor::end(std::string_view element, std::string_view text)
{
    if (element == "t") {
        m_line.add(toQString(text),
                   m_isRunUnseen || m_shapes.back().isHidden ? std::optional(Mark::Hidden) : std::nullopt);
    } else if (element == "v" || element == "f" || (element == "pt" && !trimmed(text).empty())) {
        m_line.add((m_line.isBlank() ? "" : " | ") + toQString(text));
    } else if (element == "p" || element.ends_with("Ref") || element.ends_with("Lit")
               || element.ends_with("Dim") || m_open.size() == 1) {
        endParagraph();
    } else if (!trimmed(text).empty()) { // Anchors, formats and the names of animated properties.
        m_context.leaks.searchSetting(text, fixedAt(m_place));
    }
    if (m_shapes.back().depth == m_open.size())
        m_shapes.pop_back();
    m_open.pop_back();
}

void DrawingVisitor::endParagraph()
{
    const QString unseen = m_line.marked(Mark::Hidden);
    const bool isBlank = m_line.isBlank();
    Line line = m_line.take();
    if (isBlank)
        return;
    if (isWorthShowing && !isWorthShowing(line.text, m_shapes.back().placeholder)) {
        m_context.leaks.searchSetting(line.text.toStdString(), fixedAt(m_place));
        return;
    }
    line.label = firstLine < 0 ? m_canvas.label : QString();
    Finding place{.where = m_canvas.label.toLower()};
    place.line = m_context.showAndSearch(line, place);
    if (firstLine < 0)
        std::tie(firstLine, firstWords) = std::pair(place.line, line.text);
    if (!unseen.isEmpty() && !m_canvas.isHidden)
        m_context.report("hidden.text", place.saying(kCannotBeSeen, unseen));
}

Result<> readDrawing(const Package& package, const QString& part, ReaderContext& context)
{
    if (part.endsWith(".vml", Qt::CaseInsensitive)) {
        VmlVisitor visitor(context, part);
        // Excel writes line breaks there as HTML does, which is not XML.
        if (const auto read = readXml(package.zip, part, visitor); !read || visitor.shapesBesideNotes > 0)
            context.report("uninspected.unsupported",
                           {.where = "part " + part,
                            .message = "It has controls or shapes of an old kind, which cannot be shown."});
        return {};
    }
    const QString name = part.section('/', -1).section('.', 0, 0);
    DrawingVisitor visitor(context, part, {.label = capitalised(name)});
    TRY(readXml(package.zip, part, visitor));
    if (visitor.firstLine >= 0 || part.contains("chart"))
        context.inspection.notes << kChartsAreNotDrawn;
    return {};
}

} // namespace countersign
