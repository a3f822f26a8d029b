#include "inspect/pdf/PdfObjects.h"

#include <qpdf/QPDFFormFieldObjectHelper.hh>
#include <qpdf/QPDFPageObjectHelper.hh>

namespace countersign {
namespace {

constexpr int kHiddenFlags = 2 | 32; // Hidden, and shown only in print.

/// The strings in an annotation's own drawing, which are its words if its font is an ordinary one.
class StringGatherer : public QPDFObjectHandle::TokenFilter {
public:
    QString words;

    void handleToken(const QPDFTokenizer::Token& token) override
    {
        if (token.getType() == QPDFTokenizer::tt_string)
            words += QString::fromLatin1(token.getValue()).remove(QChar(0));
        else if (token.isWord("Tj") || token.isWord("TJ") || token.isWord("'"))
            words += ' ';
    }
};

QString wordsDrawnBy(const QPDFObjectHandle& annotation)
{
    QPDFObjectHandle drawing = QPDFAnnotationObjectHelper(annotation).getAppearanceStream("/N");
    StringGatherer gatherer;
    if (drawing.isStream())
        drawing.filterAsContents(&gatherer);
    return gatherer.words.simplified();
}

bool isKeptOffScreen(QPDFObjectHandle annotation)
{
    QPDFObjectHandle flags = annotation.getKey("/F");
    return flags.isInteger() && (flags.getIntValue() & kHiddenFlags) != 0;
}

void checkField(QPDFObjectHandle widget, const Finding& place, ReaderContext& context)
{
    QPDFFormFieldObjectHelper field(widget);
    const QString value = textOfField(field.getValue());
    if (value.isEmpty() || value == "/Off")
        return;
    const QPDFObjectHandle::Rectangle box = widget.getKey("/Rect").getArrayAsRectangle();
    const bool isHidden = isKeptOffScreen(widget) || box.urx - box.llx < 1 || box.ury - box.lly < 1;
    LineBuilder line;
    line.add(QString::fromStdString(field.getFullyQualifiedName()) + ": ");
    line.add(value, isHidden ? std::optional(Mark::Hidden) : std::nullopt);
    const qint64 index = context.showAndSearch(line.take("Field"), place);
    if (isHidden && !value.startsWith('/'))
        context.report("hidden.text", Finding{.where = place.where, .line = index}.saying(
                                          "This form field has a value, but is not shown.", value));
}

} // namespace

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
        if (annotation.isDictionary() && context.needsFindings())
            context.leaks.search(wordsDrawnBy(annotation).toStdString(), fixedAt(place));
        if (kind == "/Widget") {
            checkField(annotation, place, context);
        } else if (players.contains(kind)) {
            context.report("active.script", place.saying("It embeds something that plays or runs."));
        } else if (kind == "/Redact") {
            context.report("hidden.text",
                           place.saying("Something is marked for redaction, but was never removed."));
        } else if (annotation.isDictionary() && kind != "/Popup" && annotation.hasKey("/AP")
                   && isKeptOffScreen(annotation)) {
            const QString words
                = (wordsDrawnBy(annotation) + ' ' + pdfText(annotation.getKey("/Contents"))).trimmed();
            Finding unseen = place.saying(
                "A mark on this page is not shown on a screen, though it may be printed.", words);
            LineBuilder line;
            line.add(words, Mark::Hidden);
            unseen.line = context.showAndSearch(line.take("In print"), place);
            context.report("hidden.text", unseen);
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
