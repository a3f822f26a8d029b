#include "inspect/pdf/PageMarks.h"

#include "inspect/pdf/PdfObjects.h"
#include "inspect/pdf/PdfValues.h"

#include <QByteArrayView>

#include <qpdf/QPDFPageObjectHelper.hh>

namespace countersign {

namespace {

constexpr size_t kMaxShapes = 5000;
constexpr size_t kMaxPlacedPictures = 500;
constexpr int kMaxFormDepth = 20;
constexpr qint64 kMaxFormsOnPage = 2000;
constexpr QRectF kEverywhere(-1e9, -1e9, 2e9, 2e9);

QPDFObjectHandle entryOf(QPDFObjectHandle dictionary, const std::string& key)
{
    return dictionary.isDictionary() ? dictionary.getKey(key) : QPDFObjectHandle::newNull();
}

/// As much of PDF's graphics state as matters here.
struct Brush {
    QTransform toPage;
    QRectF frame = kEverywhere;
    std::optional<double> lightness = 0; ///< Of the fill, if it is known and is one opaque colour.
    bool isInDeviceSpace = true;
    bool isOpaque = true;
    double lineWidth = 1;
    double fontSize = 1;
    double stretch = 1;
    double leading = 0;
    double rise = 0;
    int textMode = 0;
};

/// What a page and its forms have in common.
struct Painting {
    PageMarks marks;

    double tallestText = 0;
    qint64 forms = 0;

    void addShape(const QRectF& box, bool isPale)
    {
        const auto baseline = marks.baselines.lower_bound(box.top() - tallestText / 4);
        const bool followsText
            = baseline != marks.baselines.end() && baseline->first < box.bottom() + tallestText / 2;
        if (marks.shapes.size() < kMaxShapes)
            marks.shapes.push_back({box, followsText, isPale});
        else
            marks.isUnderstood = false;
    }

    void overlay(const QRectF& box)
    {
        for (PageMarks::Picture& picture : marks.pictures)
            picture.isOverlaid = picture.isOverlaid || picture.shown.intersects(box);
    }
};

class ContentWalk : public QPDFObjectHandle::TokenFilter {
public:
    ContentWalk(Painting& painting, const QPDFObjectHandle& resources, const Brush& brush, int depth)
        : m_painting(painting)
        , m_resources(resources)
        , m_brushes{brush}
        , m_depth(depth)
    {
    }

    void handleToken(const QPDFTokenizer::Token& token) override
    {
        constexpr size_t kMostOperands = 6;
        const QPDFTokenizer::token_type_e type = token.getType();
        if ((type == QPDFTokenizer::tt_integer || type == QPDFTokenizer::tt_real)
            && m_numbers.size() <= kMostOperands) {
            m_numbers.push_back(QByteArrayView(token.getValue()).toDouble());
        } else if (type == QPDFTokenizer::tt_name) {
            m_hasLayers = m_hasLayers || token.getValue() == "/OC";
            m_name = token.getValue();
        } else if (type == QPDFTokenizer::tt_inline_image) {
            placePicture({});
        } else if (type == QPDFTokenizer::tt_word) {
            const std::string_view name = token.getValue();
            if (!setText(name) && !drawPath(name))
                setState(name);
            m_numbers.clear();
        }
    }

private:
    Brush& brush() { return m_brushes.back(); }
    /// Viewers take an operator's last operands, so only the right number can be trusted.
    bool has(size_t count)
    {
        marks().isUnderstood = marks().isUnderstood && m_numbers.size() == count;
        return m_numbers.size() == count;
    }
    PageMarks& marks() { return m_painting.marks; }
    QTransform matrix() const
    {
        return {m_numbers[0], m_numbers[1], m_numbers[2], m_numbers[3], m_numbers[4], m_numbers[5]};
    }

    bool setText(std::string_view name)
    {
        if (name == "BT") {
            m_line = {};
        } else if (name == "Tm" && has(6)) {
            m_line = matrix();
        } else if ((name == "Td" || name == "TD") && has(2)) {
            m_line.translate(m_numbers[0], m_numbers[1]);
            brush().leading = name == "TD" ? -m_numbers[1] : brush().leading;
        } else if (name == "T*" || name == "'" || name == "\"") {
            m_line.translate(0, -brush().leading);
        } else if (name == "Tf" && has(1)) {
            brush().fontSize = m_numbers[0];
        } else if (name == "TL" && has(1)) {
            brush().leading = m_numbers[0];
        } else if (name == "Ts" && has(1)) {
            brush().rise = m_numbers[0];
        } else if (name == "Tz" && has(1)) {
            brush().stretch = m_numbers[0] / 100;
        } else if (name == "Tr" && has(1)) {
            brush().textMode = static_cast<int>(std::clamp(m_numbers[0], -1.0, 8.0));
        }
        if (name == "Tj" || name == "TJ" || name == "'" || name == "\"")
            showText();
        return name.starts_with('T');
    }

    void showText()
    {
        constexpr double kPalestPlainText = 0.55;
        constexpr double kNoSize = 0.02;
        const Brush& now = brush();
        const QTransform toPage = m_line * now.toPage;
        const double size = std::abs(now.fontSize) * std::sqrt(std::abs(toPage.determinant() * now.stretch));
        const bool isUpright = std::abs(toPage.m12()) < std::abs(toPage.m11()) / 1000;
        marks().hasSizelessText = marks().hasSizelessText || size < kNoSize;
        marks().hasUnpaintedText = marks().hasUnpaintedText || now.textMode == 3;
        marks().isUnderstood = marks().isUnderstood && isUpright;
        const bool isPlain = now.isOpaque && now.textMode == 0 && !m_hasLayers
                             && now.lightness.value_or(1) < kPalestPlainText;
        marks().textFrame &= now.frame;
        marks().baselines.try_emplace(toPage.map(QPointF(0, now.rise)).y(), kEverywhere).first->second
            &= isPlain ? now.frame : QRectF();
        m_painting.tallestText = std::max(m_painting.tallestText, size);
    }

    bool drawPath(std::string_view name)
    {
        if (name == "m" || name == "l" || name == "c" || name == "v" || name == "y") {
            if (name == "m" || m_path.empty())
                m_path.emplace_back();
            for (size_t at = 0; at + 1 < m_numbers.size(); at += 2)
                m_path.back() << brush().toPage.map(QPointF(m_numbers[at], m_numbers[at + 1]));
            m_isCurved = m_isCurved || (name != "m" && name != "l");
        } else if (name == "re" && has(4)) {
            m_path.push_back(brush().toPage.map(
                QPolygonF(QRectF(m_numbers[0], m_numbers[1], m_numbers[2], m_numbers[3]))));
        } else if (name == "W" || name == "W*") {
            m_clips = true;
        } else if (name == "n" || name == "S" || name == "s") {
            endPath(false, name != "n");
        } else if (name == "f" || name == "F" || name == "f*" || name == "B" || name == "B*" || name == "b"
                   || name == "b*") {
            endPath(true, name[0] == 'B' || name[0] == 'b');
        } else {
            return name == "h";
        }
        return true;
    }

    void endPath(bool fills, bool strokes)
    {
        constexpr double kDarkestPaleShape = 0.75;
        Brush& now = brush();
        const double reach
            = strokes ? std::max(now.lineWidth * std::sqrt(std::abs(now.toPage.determinant())) / 2, 0.1) : 0;
        QRectF whole;
        for (const QPolygonF& part : m_path) {
            const QRectF box = part.boundingRect().adjusted(-reach, -reach, reach, reach);
            whole |= box;
            if (fills || (strokes && m_isCurved))
                m_painting.addShape(box, !m_isCurved && now.isOpaque
                                             && now.lightness.value_or(0) > kDarkestPaleShape);
            for (qsizetype at = 0; strokes && at < part.size(); ++at)
                m_painting.addShape(QRectF(part[at], part[(at + 1) % part.size()])
                                        .normalized()
                                        .adjusted(-reach, -reach, reach, reach),
                                    false);
        }
        if (fills || strokes)
            m_painting.overlay(whole);
        if (std::exchange(m_clips, false)) {
            now.frame &= whole;
            now.isOpaque = now.isOpaque && isOneRectangle(whole);
        }
        m_path.clear();
        m_isCurved = false;
    }

    bool isOneRectangle(const QRectF& box) const
    {
        if (m_path.size() != 1 || m_isCurved || m_path[0].size() < 4 || m_path[0].size() > 5)
            return false;
        const QPolygonF& corners = m_path[0];
        const auto isOpposite = [&](qsizetype at) {
            const QPointF across = corners[at + 2] - corners[at];
            return std::abs(across.x()) > box.width() - 1 && std::abs(across.y()) > box.height() - 1;
        };
        return isOpposite(0) && isOpposite(1) && (corners[1] - corners[0]).manhattanLength() > 0;
    }

    void setState(std::string_view name)
    {
        constexpr size_t kMaxSaved = 1000;
        if (name == "q" && m_brushes.size() < kMaxSaved) {
            m_brushes.push_back(brush());
        } else if (name == "q") {
            marks().isUnderstood = false;
        } else if (name == "Q" && m_brushes.size() > 1) {
            m_brushes.pop_back();
        } else if (name == "cm" && has(6)) {
            brush().toPage = matrix() * brush().toPage;
        } else if (name == "w" && has(1)) {
            brush().lineWidth = std::abs(m_numbers[0]);
        } else if (name == "cs") {
            brush().isInDeviceSpace = m_name.starts_with("/Device");
            brush().lightness.reset();
        } else if (name == "g" || name == "rg" || name == "k" || name == "sc" || name == "scn") {
            setFill(name);
        } else if (name == "gs") {
            setParameters(entryOf(entryOf(m_resources, "/ExtGState"), m_name));
        } else if (name == "sh") {
            m_painting.addShape(brush().frame, false);
            m_painting.overlay(brush().frame);
        } else if (name == "Do") {
            placeObject(entryOf(entryOf(m_resources, "/XObject"), m_name));
        }
    }

    void setFill(std::string_view name)
    {
        const std::vector<double>& parts = m_numbers;
        brush().isInDeviceSpace = brush().isInDeviceSpace || !name.starts_with('s');
        brush().lightness.reset();
        if (name == "g" && parts.size() == 1)
            brush().lightness = parts[0];
        else if ((name == "rg" || (name.starts_with('s') && brush().isInDeviceSpace)) && parts.size() == 3)
            brush().lightness = (parts[0] + parts[1] + parts[2]) / 3;
        else if (name == "k" && parts.size() == 4)
            brush().lightness = 1 - std::min((parts[0] + parts[1] + parts[2]) / 3 + parts[3], 1.0);
        if (std::ranges::any_of(parts, [](double part) { return part < 0 || part > 1; }))
            brush().lightness.reset();
    }

    void setParameters(QPDFObjectHandle parameters)
    {
        static const QStringList neutral{"/Normal", "/None", "/Identity", "/Default", "/Compatible"};
        if (!parameters.isDictionary())
            return;
        for (auto [key, value] : parameters.getDictAsMap()) {
            const bool altersColour = key == "/BM" || key == "/SMask" || key.starts_with("/TR");
            if (key == "/LW" && value.isNumber())
                brush().lineWidth = std::abs(value.getNumericValue());
            else if ((altersColour && !neutral.contains(pdfText(value)))
                     || (key == "/ca" && value.isNumber() && value.getNumericValue() < 1))
                brush().isOpaque = false;
        }
    }

    void placeObject(QPDFObjectHandle object)
    {
        if (!object.isStream())
            return;
        QPDFObjectHandle dictionary = object.getDict();
        if (pdfText(dictionary.getKey("/Subtype")) != "/Form") {
            const auto side = [&](const char* key) {
                return dictionary.getKey(key).isInteger() ? dictionary.getKey(key).getIntValueAsInt() : 0;
            };
            placePicture({side("/Width"), side("/Height")});
            return;
        }
        if (m_depth >= kMaxFormDepth || ++m_painting.forms > kMaxFormsOnPage) {
            marks().isUnderstood = false;
            return;
        }
        Brush within = brush();
        if (QPDFObjectHandle matrix = dictionary.getKey("/Matrix"); matrix.isMatrix()) {
            const QPDFObjectHandle::Matrix own = matrix.getArrayAsMatrix();
            within.toPage = QTransform(own.a, own.b, own.c, own.d, own.e, own.f) * within.toPage;
        }
        within.frame &= within.toPage.mapRect(rectangleOf(dictionary.getKey("/BBox")));
        within.isOpaque = within.isOpaque && !m_hasLayers && !dictionary.hasKey("/OC");
        ContentWalk walk(m_painting,
                         dictionary.hasKey("/Resources") ? dictionary.getKey("/Resources") : m_resources,
                         within, m_depth + 1);
        object.filterAsContents(&walk);
    }

    void placePicture(QSize pixels)
    {
        const QRectF box = brush().toPage.mapRect(QRectF(0, 0, 1, 1));
        m_painting.addShape(box & brush().frame, false);
        if (marks().pictures.size() < kMaxPlacedPictures)
            marks().pictures.push_back({box, box & brush().frame, pixels});
    }

    Painting& m_painting;
    QPDFObjectHandle m_resources;
    std::vector<Brush> m_brushes;
    int m_depth;
    std::vector<double> m_numbers;
    std::string m_name;
    std::vector<QPolygonF> m_path;
    QTransform m_line;
    bool m_isCurved = false;
    bool m_clips = false;
    bool m_hasLayers = false;
};

/// A rule or an underline may touch a line's edge.
QRectF coreOf(const QRectF& text)
{
    return text.adjusted(0.5, text.height() / 4, -0.5, -text.height() / 4).normalized();
}

} // namespace

PageMarks PageMarks::of(const QPDFObjectHandle& page, const QTransform& toPage)
{
    QPDFPageObjectHelper helper(page);
    Painting painting{{.textFrame = kEverywhere}};
    ContentWalk walk(painting, helper.getAttribute("/Resources", false), {toPage}, 0);
    helper.filterContents(&walk);
    for (QPDFAnnotationObjectHelper& annotation : helper.getAnnotations()) {
        QPDFObjectHandle object = annotation.getObjectHandle();
        if (annotation.getSubtype() == "/Link" && !object.hasKey("/AP"))
            continue;
        const QRectF box = toPage.mapRect(rectangleOf(object.getKey("/Rect")));
        painting.addShape(box, false);
        painting.overlay(box);
    }
    return std::move(painting.marks);
}

bool PageMarks::leaveClear(const QRectF& text) const
{
    const QRectF core = coreOf(text);
    const std::ranges::subrange near(baselines.lower_bound(text.top() - 1),
                                     baselines.upper_bound(text.bottom() + text.height() / 2));
    return isUnderstood && !near.empty()
           && std::ranges::all_of(near, [&](const auto& baseline) { return baseline.second.contains(core); })
           && std::ranges::none_of(shapes, [&](const Shape& shape) {
                  return (shape.followsText || !shape.isPale) && shape.box.intersects(core);
              });
}

bool PageMarks::mayCover(const QRectF& text) const
{
    return std::ranges::any_of(shapes, [core = coreOf(text)](const Shape& shape) {
        return shape.followsText && shape.box.contains(core.center()) && shape.box.height() > core.height();
    });
}

} // namespace countersign
