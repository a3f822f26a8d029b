#include "base/Units.h"
#include "inspect/office/Documents.h"
#include "inspect/office/Drawing.h"

#include <QSet>

namespace countersign {
namespace {

/// What a slide, a layout or a master puts behind its text.
class BackdropVisitor : public XmlVisitor {
public:
    bool isHiddenSlide = false;
    bool isBusy = false;
    std::optional<QRgb> background;

    void start(std::string_view element, const XmlAttributes& attributes) override
    {
        const std::string_view parent = m_open.empty() ? std::string_view() : m_open.back();
        if (element == "sld")
            isHiddenSlide = !attributes["show"].empty() && !attributes.isTrue("show");
        if (std::ranges::count(m_open, "bg") > 0 && element.ends_with("Clr")) {
            background = drawingColour(element, attributes);
            isBusy = isBusy || !background;
        }
        const bool isFilled = (parent == "spPr" || parent == "bgPr") && element.ends_with("Fill")
                              && element != "noFill" && (parent == "spPr" || element != "solidFill");
        const bool isDarkTheme = element == "clrMap" && attributes["bg1"] != "lt1";
        isBusy = isBusy || isFilled || isDarkTheme || element == "pic"
                 || (element == "fillRef" && attributes["idx"] != "0");
        m_open.emplace_back(element);
    }

    void end(std::string_view, std::string_view) override { m_open.pop_back(); }

private:
    std::vector<std::string> m_open;
};

class SlideDeck {
public:
    SlideDeck(const Package& package, ReaderContext& context)
        : m_package(package)
        , m_context(context)
    {
    }

    Result<QStringList> read()
    {
        QStringList slides;
        TRY(forEachElement(m_package.zip, m_package.mainPart,
                           [&](std::string_view element, const XmlAttributes& attributes) {
                               if (element == "sldSz")
                                   m_size = {attributes.number("cx"), attributes.number("cy")};
                               const Relationship* link
                                   = element == "sldId"
                                         ? m_package.find(m_package.mainPart, &Relationship::id,
                                                          attributes.qualified().text("id"))
                                         : nullptr;
                               if (link && !link->isExternal && !slides.contains(link->target))
                                   slides.append(link->target);
                           }));
        for (qsizetype index = 0; index < slides.size(); ++index) {
            TRY(m_context.step("Checking its slides", index, slides.size()));
            TRY(readSlide(slides[index], QString("Slide %1").arg(index + 1)));
        }
        for (const Relationship& link : m_package.relationships) {
            if (!link.isExternal && (link.kind == "slideLayout" || link.kind.endsWith("Master"))
                && !m_read.contains(link.target))
                TRY(readTemplate(link.target));
        }
        return m_read;
    }

private:
    Result<Canvas> canvasOf(const QString& slide, const QString& label) const
    {
        const QString layout = m_package.partOf(slide, "slideLayout");
        Canvas canvas{label, m_size, false, kWhiteRgb};
        bool isBusy = false;
        for (const QString& part : {m_package.partOf(layout, "slideMaster"), layout, slide}) {
            BackdropVisitor backdrop;
            if (!part.isEmpty())
                TRY(readXml(m_package.zip, part, backdrop));
            isBusy = isBusy || backdrop.isBusy;
            canvas.isHidden = backdrop.isHiddenSlide;
            canvas.plainBackground = backdrop.background ? backdrop.background : canvas.plainBackground;
        }
        if (isBusy)
            canvas.plainBackground.reset();
        return canvas;
    }

    Result<> readSlide(const QString& part, const QString& label)
    {
        const Canvas canvas = TRY(canvasOf(part, label));
        DrawingVisitor slide(m_context, part, canvas);
        TRY(readPart(part, slide));
        if (canvas.isHidden)
            m_context.report("hidden.sheet",
                             {.where = label.toLower(),
                              .message = "This slide is hidden. Anyone who opens the file can show it.",
                              .excerpt = slide.firstWords,
                              .line = slide.firstLine});

        const QString notesPart = m_package.partOf(part, "notesSlide");
        if (notesPart.isEmpty() || m_read.contains(notesPart))
            return {};
        DrawingVisitor notes(m_context, notesPart, {.label = label + ", notes", .isHidden = true});
        notes.isWorthShowing = [](const QString& text, const std::string& placeholder) {
            return placeholder == "body" || placeholder.empty() || !isPageFurniture(text);
        };
        TRY(readPart(notesPart, notes));
        if (notes.firstLine >= 0)
            m_context.report("hidden.comment",
                             {.where = label.toLower(),
                              .message = "This slide has speaker's notes, which a show leaves out.",
                              .excerpt = notes.firstWords,
                              .line = notes.firstLine});
        return {};
    }

    /// Layouts repeat the same few prompts, so each is shown once.
    Result<> readTemplate(const QString& part)
    {
        DrawingVisitor visitor(m_context, part, {.label = "Layout"});
        visitor.isWorthShowing = [this](const QString& text, const std::string&) {
            const bool isNew = !m_templateTexts.contains(text);
            m_templateTexts.insert(text);
            return isNew;
        };
        return readPart(part, visitor);
    }

    Result<> readPart(const QString& part, DrawingVisitor& visitor)
    {
        m_read.append(part);
        return readXml(m_package.zip, part, visitor);
    }

    const Package& m_package;
    ReaderContext& m_context;
    QSizeF m_size;
    QStringList m_read;
    QSet<QString> m_templateTexts;
};

} // namespace

Result<QStringList> readSlides(const Package& package, ReaderContext& context)
{
    return SlideDeck(package, context).read();
}

} // namespace countersign
