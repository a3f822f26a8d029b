#include "inspect/Source.h"
#include "inspect/pdf/PdfValues.h"
#include "inspect/redact/PdfEdits.h"

#include <qpdf/QPDFFormFieldObjectHelper.hh>
#include <qpdf/QPDFPageDocumentHelper.hh>
#include <qpdf/QUtil.hh>

namespace countersign {
namespace {

constexpr int kUnshownAnnotation = an_invisible | an_hidden | an_no_view;

QString filledValueOf(QPDFFormFieldObjectHelper field)
{
    QPDFObjectHandle value = field.getValue();
    if ((field.isText() && (field.getFlags() & ff_tx_password) != 0) || field.isRadioButton())
        return {};
    if (field.isCheckbox())
        return value.isName() && value.getName() != "/Off" ? "X" : "";
    return (value.isName() ? QString() : textOfField(value))
        .replace("\r\n", "\n")
        .replace('\r', '\n')
        .replace('\t', ' ')
        .trimmed();
}

QStringList wrapped(const QString& text, qsizetype width)
{
    QStringList lines;
    for (QString rest : text.split('\n')) {
        while (rest.size() > width) {
            const qsizetype space = rest.lastIndexOf(' ', width);
            lines.append(rest.first(space > 0 ? space : width));
            rest = rest.sliced(lines.back().size()).trimmed();
        }
        lines.append(rest);
    }
    return lines;
}

/// Viewers draw a field that has no drawing of its own, each in its way. Here it is in Courier, whose letters
/// have one width, at the largest size at which all of it fits. Nothing if that lacks one of its letters.
std::optional<QPDFObjectHandle> drawingOf(QPDF& pdf, const QString& value,
                                          const QPDFObjectHandle::Rectangle& box)
{
    constexpr double kLetterWidth = 0.6;
    constexpr int kLargestSize = 11;
    const double width = box.urx - box.llx;
    const double height = box.ury - box.lly;
    int size = kLargestSize + 1;
    QStringList lines;
    do {
        --size;
        lines = wrapped(value,
                        static_cast<qsizetype>(std::clamp((width - 2) / (kLetterWidth * size), 1.0, 1e4)));
    } while (size > 1 && static_cast<double>(lines.size() * size) > height);

    const double top = lines.size() == 1 ? (height + size) / 2 : height;
    std::string content
        = QString("BT /Value %1 Tf %1 TL 1 %2 Td").arg(size).arg(top + 0.2 * size, 0, 'f', 2).toStdString();
    for (const QString& line : lines) {
        std::string encoded;
        if (!QUtil::utf8_to_win_ansi(line.toStdString(), encoded))
            return std::nullopt;
        content += ' ' + QPDFObjectHandle::newString(encoded).unparse() + " '";
    }
    QPDFObjectHandle drawing = pdf.newStream(content + " ET");
    drawing.replaceDict(QPDFObjectHandle::parse(
        "<< /Type /XObject /Subtype /Form /Resources << /Font << /Value << /Type /Font /Subtype /Type1 "
        "/BaseFont /Courier /Encoding /WinAnsiEncoding >> >> >> >>"));
    drawing.getDict().replaceKey("/BBox", QPDFObjectHandle::newFromRectangle({0, 0, width, height}));
    return drawing;
}

Result<> ensureDrawing(QPDF& pdf, QPDFAnnotationObjectHelper widget, bool mayBeStale)
{
    QPDFFormFieldObjectHelper field(widget.getObjectHandle());
    const QString value = filledValueOf(field);
    const QPDFObjectHandle::Rectangle box = widget.getRect();
    const bool hasDrawing = widget.getAppearanceStream("/N").isStream();
    if (value.isEmpty() || (widget.getFlags() & kUnshownAnnotation) != 0 || box.urx - box.llx < 1
        || box.ury - box.lly < 1 || (hasDrawing && (!mayBeStale || field.isCheckbox())))
        return {};
    if (const auto drawing = drawingOf(pdf, value, box)) {
        widget.getObjectHandle().replaceKey("/AP", QPDFObjectHandle::newDictionary({{"/N", *drawing}}));
        widget.getObjectHandle().removeKey("/AS");
    } else if (!hasDrawing) {
        return damaged("A form field is filled in with letters that cannot be drawn. Have it saved again by "
                       "a PDF viewer.");
    }
    return {};
}

} // namespace

Result<> flattenForm(QPDF& pdf)
{
    QPDFObjectHandle form = pdf.getRoot().getKey("/AcroForm");
    bool mayBeStale = false;
    if (form.isDictionary()) {
        form.getKey("/NeedAppearances").getValueAsBool(mayBeStale);
        form.removeKey("/NeedAppearances");
    }
    QPDFPageDocumentHelper document(pdf);
    std::vector<std::pair<QPDFObjectHandle, QPDFObjectHandle>> others;
    for (QPDFPageObjectHelper& page : document.getAllPages()) {
        QPDFObjectHandle widgets = QPDFObjectHandle::newArray();
        others.emplace_back(page.getObjectHandle(), QPDFObjectHandle::newArray());
        for (QPDFAnnotationObjectHelper& annotation : page.getAnnotations()) {
            const bool isWidget = annotation.getSubtype() == "/Widget";
            if (isWidget)
                TRY(ensureDrawing(pdf, annotation, mayBeStale));
            (isWidget ? widgets : others.back().second).appendItem(annotation.getObjectHandle());
        }
        if (widgets.getArrayNItems() > 0)
            page.getObjectHandle().replaceKey("/Annots", widgets);
        else
            page.getObjectHandle().removeKey("/Annots");
    }
    document.flattenAnnotations(0, kUnshownAnnotation);
    for (auto& [page, annotations] : others)
        page.replaceKey("/Annots", annotations);
    return {};
}

} // namespace countersign
