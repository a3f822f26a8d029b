#include "inspect/pdf/PdfObjects.h"

#include <qpdf/QPDFFormFieldObjectHelper.hh>
#include <qpdf/QPDFPageObjectHelper.hh>

namespace countersign {
namespace {

class TextModeWatcher : public QPDFObjectHandle::ParserCallbacks {
public:
    bool hasInvisibleText = false;

    void handleObject(QPDFObjectHandle object) override
    {
        constexpr int kInvisible = 3;
        if (object.isInteger())
            m_operand = object.getIntValue();
        const std::string name = object.isOperator() ? object.getOperatorValue() : std::string();
        if (name == "Tr")
            m_modes.back() = m_operand;
        else if (name == "q")
            m_modes.push_back(m_modes.back());
        else if (name == "Q" && m_modes.size() > 1)
            m_modes.pop_back();
        else if (name == "Tj" || name == "TJ" || name == "'" || name == "\"")
            hasInvisibleText = hasInvisibleText || m_modes.back() == kInvisible;
    }

    void handleEOF() override {}

private:
    long long m_operand = 0;
    std::vector<long long> m_modes{0};
};

void checkField(QPDFObjectHandle widget, const Finding& place, ReaderContext& context)
{
    constexpr int kHiddenFlags = 2 | 32;
    QPDFFormFieldObjectHelper field(widget);
    const QString value = pdfText(field.getValue());
    if (value.isEmpty() || value == "/Off")
        return;
    const QPDFObjectHandle::Rectangle box = widget.getKey("/Rect").getArrayAsRectangle();
    QPDFObjectHandle flags = widget.getKey("/F");
    const bool isHidden = (flags.isInteger() && (flags.getIntValue() & kHiddenFlags) != 0)
                          || box.urx - box.llx < 1 || box.ury - box.lly < 1;
    LineBuilder line;
    line.add(QString::fromStdString(field.getFullyQualifiedName()) + ": ");
    line.add(value, isHidden ? std::optional(Mark::Hidden) : std::nullopt);
    const qint64 index = context.showAndSearch(line.take("Field"), place);
    if (isHidden && !value.startsWith('/'))
        context.report("hidden.text", Finding{.where = place.where, .line = index}.saying(
                                          "This form field has a value, but is not shown.", value));
}

} // namespace

QString pdfText(QPDFObjectHandle object)
{
    return QString::fromStdString(object.isString() ? object.getUTF8Value()
                                  : object.isName() ? object.getName()
                                                    : std::string());
}

bool drawsInvisibleText(const QPDFObjectHandle& page)
{
    TextModeWatcher watcher;
    QPDFPageObjectHelper helper(page);
    helper.parseContents(&watcher);
    helper.forEachFormXObject(true, [&](QPDFObjectHandle& form, QPDFObjectHandle&, const std::string&) {
        form.parseAsContents(&watcher);
    });
    return watcher.hasInvisibleText;
}

void checkAnnotations(QPDFObjectHandle page, int number, ReaderContext& context)
{
    static const QStringList harmless{"/Link", "/Popup", "/PrinterMark", "/TrapNet", "/Watermark"};
    static const QStringList players{"/RichMedia", "/3D", "/Movie", "/Sound", "/Screen"};
    const Finding place = placeOnPage(number);
    QPDFObjectHandle annotations = page.getKey("/Annots");
    for (QPDFObjectHandle annotation :
         annotations.isArray() ? annotations.getArrayAsVector() : std::vector<QPDFObjectHandle>()) {
        const QString kind
            = annotation.isDictionary() ? pdfText(annotation.getKey("/Subtype")) : harmless.front();
        if (kind == "/Widget") {
            checkField(annotation, place, context);
        } else if (players.contains(kind)) {
            context.report("active.script", place.saying("It embeds something that plays or runs."));
        } else if (kind == "/Redact") {
            context.report("hidden.text",
                           place.saying("Something is marked for redaction, but was never removed."));
        } else if (!harmless.contains(kind)) {
            const QString words = pdfText(annotation.getKey("/Contents"));
            LineBuilder line;
            line.add(QStringList{pdfText(annotation.getKey("/T")), kind.mid(1) + ": "}.join(' ').trimmed()
                     + ' ');
            line.add(words, Mark::Hidden);
            Finding comment = place.saying("It has a comment or a mark-up, which is easily missed.", words);
            comment.line = context.showAndSearch(line.take("Comment"), place);
            context.report("hidden.comment", comment);
        }
    }
}

} // namespace countersign
