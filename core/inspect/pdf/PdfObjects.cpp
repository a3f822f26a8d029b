#include "inspect/pdf/PdfObjects.h"

#include "inspect/archive/Zip.h"
#include "inspect/image/Images.h"
#include "inspect/leaks/PictureWords.h"
#include "inspect/pdf/PdfHistory.h"

#include <re2/re2.h>

namespace countersign {
namespace {

bool hasExif(const QPDFObjectHandle& picture)
{
    QByteArray start;
    if (isJpegStream(picture))
        std::ignore = unpackerOf(picture)([&](QByteArrayView bytes) -> Result<> {
            start += bytes.first(std::min(bytes.size(), kKiB));
            return start.size() < kKiB ? Result<>() : fail(ErrorCode::Cancelled, {});
        });
    return start.contains("Exif");
}

class ObjectCheck {
public:
    ObjectCheck(QPDF& pdf, ReaderContext& context)
        : m_pdf(pdf)
        , m_context(context)
        , m_room(roomToUnpack(context.file.size) + kMaxHeldBytes) // Plain pictures shrink a thousandfold.
    {
    }

    Result<> run()
    {
        // Page by page first, so that what a page refers to is placed on it.
        const std::vector<QPDFObjectHandle>& pages = m_pdf.getAllPages();
        for (const QPDFObjectHandle& page : pages)
            m_seen.insert(page.getObjGen());
        for (int number = 0; number < std::ssize(pages); ++number) {
            TRY(m_context.step("Checking its structure", number, std::ssize(pages)));
            TRY(walk(pages[number], placeOnPage(number)));
        }
        QPDFObjectHandle trailer = m_pdf.getTrailer();
        showProperties(trailer.getKey("/Info"));
        TRY(walk(trailer, {.where = "the document"}));

        for (QPDFObjectHandle object : m_pdf.getAllObjects()) {
            if (!m_seen.insert(object.getObjGen()).second || isPlumbing(object))
                continue;
            const Finding place{.where = QString("object %1").arg(object.getObjectID())};
            if (object.isStream() && object.getRawStreamData()->getSize() > kEmptyStreamBytes) {
                m_context.report("hidden.attachment",
                                 place.saying("Nothing in the document uses this, so no viewer shows it."));
                TRY(m_context.addMember("unused " + place.where, Inclusion::Embedded, unpackerOf(object)));
            }
            TRY(walk(object, place));
        }
        return {};
    }

private:
    static constexpr size_t kEmptyStreamBytes = 16;

    /// The streams that only hold or index the other objects.
    static bool isPlumbing(QPDFObjectHandle object)
    {
        if (!object.isStream())
            return false;
        QPDFObjectHandle dictionary = object.getDict();
        const QString type = pdfText(dictionary.getKey("/Type"));
        const bool isHints = dictionary.getKey("/S").isInteger() && object.getOwningQPDF()->isLinearized();
        return type == "/ObjStm" || type == "/XRef" || isHints;
    }

    void showProperties(QPDFObjectHandle info)
    {
        Finding finding{.where = "its properties", .message = "The file's properties travel with it."};
        for (const std::string& key : info.isDictionary() ? info.getKeys() : std::set<std::string>()) {
            const QString value = pdfText(info.getKey(key));
            const qint64 line = m_context.show({"Property", toQString(key).mid(1) + ": " + value});
            finding.line = finding.line < 0 ? line : finding.line;
            finding.excerpt += value.isEmpty() ? QString() : (finding.excerpt.isEmpty() ? "" : " · ") + value;
        }
        if (finding.line >= 0)
            m_context.inform("hidden.metadata", finding);
    }

    /// With a list and not by recursion, since a chain of objects may be of any length.
    Result<> walk(const QPDFObjectHandle& root, const Finding& place)
    {
        std::vector<QPDFObjectHandle> pending{root};
        const auto add = [&](const QPDFObjectHandle& child) {
            if (!child.isIndirect() || m_seen.insert(child.getObjGen()).second)
                pending.push_back(child);
        };
        while (!pending.empty()) {
            QPDFObjectHandle object = pending.back();
            pending.pop_back();
            if (object.isStream()) {
                TRY(checkStream(object, place));
                object = object.getDict();
            }
            if (object.isString() || object.isName()) {
                m_context.leaks.searchSetting(pdfText(object).toStdString(), fixedAt(place));
            } else if (object.isArray()) {
                std::ranges::for_each(object.getArrayAsVector(), add);
            } else if (object.isDictionary()) {
                TRY(checkDictionary(object, place));
                const bool isPageTree = pdfText(object.getKey("/Type")) == "/Page";
                for (const auto& [key, value] : object.getDictAsMap()) {
                    if (!isPageTree || key != "/Parent")
                        add(value);
                }
            }
        }
        return {};
    }

    Result<> checkDictionary(QPDFObjectHandle& dictionary, const Finding& place)
    {
        const QString action = pdfText(dictionary.getKey("/S"));
        const auto report = [&](const QString& code, const QString& message, const char* key = "") {
            m_context.report(code, place.saying(message, pdfText(dictionary.getKey(key))));
        };
        if (dictionary.hasKey("/JS")) {
            report("active.script", "It has a script, which some viewers run by themselves.", "/JS");
            if (dictionary.getKey("/JS").isStream())
                TRY(m_context.addMember("script", Inclusion::Embedded, unpackerOf(dictionary.getKey("/JS"))));
        } else if (action == "/Launch") {
            report("active.executable", "It can start a program or open another file.", "/F");
        } else if (action == "/SubmitForm" || action == "/ImportData") {
            report("active.script", "It can send its form away, or fill it from another file.", "/F");
        } else if (action == "/URI" || action == "/GoToR" || action == "/GoToE") {
            report("link.external", "A link leads outside the file.", action == "/URI" ? "/URI" : "/F");
        }
        if (dictionary.hasKey("/XFA"))
            report("uninspected.unsupported",
                   "It has a form of a kind that Acrobat shows in place of its pages.");
        if (dictionary.hasKey("/PieceInfo") || dictionary.hasKey("/Thumb"))
            report("hidden.metadata", "It keeps a thumbnail, or an editor's private data.");
        if (dictionary.hasKey("/OCGs") && dictionary.getKey("/D").isDictionary())
            checkLayers(dictionary.getKey("/D"), place);
        if (pdfText(dictionary.getKey("/Type")) == "/Page" && place.page < 0)
            report("hidden.text", "This page was taken out of the document, but is still in the file.");
        // A field that a page shows is reached from that page first.
        if (place.page < 0 && dictionary.hasKey("/T") && dictionary.hasKey("/V"))
            checkUnplacedField(dictionary.getKey("/V"), place);
        return checkAttachments(dictionary, place);
    }

    void checkUnplacedField(const QPDFObjectHandle& value, const Finding& place) const
    {
        if (const QString text = textOfField(value); !text.isEmpty() && !text.startsWith('/'))
            m_context.report("hidden.text",
                             place.saying("This form field has a value, but is on no page.", text));
    }

    void checkLayers(QPDFObjectHandle settings, const Finding& place) const
    {
        QPDFObjectHandle off = settings.getKey("/OFF");
        if ((off.isArray() && off.getArrayNItems() > 0) || pdfText(settings.getKey("/BaseState")) == "/OFF")
            m_context.report(
                "hidden.text",
                place.saying("It has a layer that is switched off, and anyone can switch it on."));
    }

    Result<> checkAttachments(QPDFObjectHandle& specification, const Finding& place)
    {
        QPDFObjectHandle files = specification.getKey("/EF");
        for (auto [key, file] :
             files.isDictionary() ? files.getDictAsMap() : std::map<std::string, QPDFObjectHandle>()) {
            if (!file.isStream() || !m_attached.insert(file.getObjGen()).second)
                continue;
            const QString name = pdfText(specification.getKey(specification.hasKey("/UF") ? "/UF" : "/F"));
            m_context.report("hidden.attachment",
                             place.saying("Another file is attached to this one.", name));
            TRY(m_context.addMember(name.isEmpty() ? "attachment" : name, Inclusion::Archived,
                                    unpackerOf(file)));
        }
        return {};
    }

    Result<> checkStream(QPDFObjectHandle& stream, const Finding& place)
    {
        QPDFObjectHandle dictionary = stream.getDict();
        const QString kind = pdfText(dictionary.getKey("/Subtype"));
        if (kind == "/XML" || pdfText(dictionary.getKey("/Type")) == "/Metadata")
            return showXmp(stream, place);
        if (kind == "/Image") {
            if (!readsPictures(m_context))
                m_context.inspection.notes << kPixelsAreNotRead;
            // A camera's picture is embedded whole, with all that it says of itself.
            return hasExif(stream) ? m_context.addMember("photograph in " + place.where, Inclusion::Embedded,
                                                         unpackerOf(stream))
                                   : Result<>();
        }
        if (!m_context.needsFindings() || m_attached.contains(stream.getObjGen()))
            return {};
        return m_context.scanPart(place.where, [&](const ChunkSink& sink) {
            return unpackerOf(stream)([&](QByteArrayView bytes) {
                return (m_room -= bytes.size()) < 0 ? expandsTooFar() : sink(bytes);
            });
        });
    }

    Result<> showXmp(const QPDFObjectHandle& stream, const Finding& place)
    {
        QByteArray xml;
        TRY(unpackerOf(stream)(appendingTo(xml, 64 * kMiB)));
        Finding finding = place.saying("It has properties in XMP, which travel with it.");
        finding.page = -1;
        finding.line = m_context.showAndSearch({"XMP", QString::fromUtf8(xml).simplified()}, finding);
        m_context.inform("hidden.metadata", finding);
        return {};
    }

    QPDF& m_pdf;
    ReaderContext& m_context;
    qint64 m_room;
    std::set<QPDFObjGen> m_seen;
    std::set<QPDFObjGen> m_attached;
};

void checkOutsideObjects(const QByteArray& bytes, ReaderContext& context)
{
    static const RE2 comment(R"((?m)(?:\A|endobj\s*[\r\n]|^)%([ -~]{8,})\r?$)", RE2::Latin1);
    const Finding place{.where = "outside its objects"};
    const auto locate = fixedAt(place);
    const qsizetype end = bytes.lastIndexOf("%%EOF");
    const QByteArray stray
        = bytes.left(bytes.indexOf("%PDF-")) + (end < 0 ? QByteArray() : bytes.sliced(end + 5));
    if (!QByteArray(stray).replace('\0', ' ').trimmed().isEmpty()) {
        context.report(
            "hidden.attachment",
            place.saying("It has bytes before its start or after its end, which no viewer shows."));
        context.leaks.searchBinary(viewOf(stray), locate);
    }
    re2::StringPiece rest(bytes.constData(), bytes.size());
    for (std::string words; context.needsFindings() && RE2::FindAndConsume(&rest, comment, &words);)
        context.leaks.search(words, locate);
}

} // namespace

Result<> checkPdfObjects(QPDF& pdf, const QByteArray& bytes, ReaderContext& context)
{
    TRY(ObjectCheck(pdf, context).run());
    checkOutsideObjects(bytes, context);
    return checkEarlierVersions(pdf, bytes, context);
}

} // namespace countersign
