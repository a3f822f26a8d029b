#pragma once

#include "inspect/Legibility.h"
#include "inspect/office/Parts.h"

#include <QSizeF>

namespace countersign {

/// What is known of a slide, or of a drawing, before it is read.
struct Canvas {
    QString label;
    QSizeF size; ///< In EMU. Empty if shapes cannot lie off it.
    bool isHidden = false;
    /// Its background, if that is one colour and nothing is drawn on it. Otherwise any colour may be legible.
    std::optional<QRgb> plainBackground;
};

/// The words of DrawingML's shapes, tables and diagrams, and the data that its charts keep.
class DrawingVisitor : public SearchingVisitor {
public:
    DrawingVisitor(ReaderContext& context, const QString& part, Canvas canvas);

    void start(std::string_view element, const XmlAttributes& attributes) override;
    void end(std::string_view element, std::string_view text) override;

    /// Is asked about each paragraph, with its placeholder's type, and may pass it over.
    std::function<bool(const QString& text, const std::string& placeholder)> isWorthShowing;

    qint64 firstLine = -1;
    QString firstWords;

private:
    struct Shape {
        size_t depth = 0;
        bool isHidden = false;
        bool isInGroup = false;
        std::optional<QRgb> background;
        std::string placeholder;
        QPointF offset;
    };

    bool isWithin(std::string_view element) const;
    void startShapeProperty(std::string_view element, const XmlAttributes& attributes);
    void startRunProperty(std::string_view element, const XmlAttributes& attributes);
    void endParagraph();

    Canvas m_canvas;
    std::vector<std::string> m_open;
    std::vector<Shape> m_shapes;
    LineBuilder m_line;
    bool m_isRunUnseen = false;
};

/// A fill's colour, if the element gives one that can be known without the theme.
std::optional<QRgb> drawingColour(std::string_view element, const XmlAttributes& attributes);

Result<> readDrawing(const Package& package, const QString& part, ReaderContext& context);

} // namespace countersign
