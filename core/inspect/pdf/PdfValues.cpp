#include "inspect/pdf/PdfValues.h"

#include "base/Limits.h"

#include <qpdf/Pipeline.hh>

namespace countersign {
namespace {

/// Hands a stream's bytes on as they are decoded. qpdf can be stopped only by an exception.
class SinkPipeline : public Pipeline {
public:
    explicit SinkPipeline(const ChunkSink& sink)
        : Pipeline("sink", nullptr)
        , m_sink(sink)
    {
    }

    Result<> outcome;

    void write(const unsigned char* data, size_t size) override
    {
        if (outcome)
            outcome = m_sink({data, static_cast<qsizetype>(size)});
        if (!outcome && !std::exchange(m_hasThrown, true))
            throw std::runtime_error("stopped");
    }
    void finish() override {}

private:
    const ChunkSink& m_sink;
    bool m_hasThrown = false;
};

/// Many of PDF's entries are one thing, or an array of them.
std::vector<QPDFObjectHandle> itemsOfEntry(QPDFObjectHandle entry)
{
    return entry.isArray() ? entry.getArrayAsVector() : std::vector{entry};
}

} // namespace

QString pdfText(QPDFObjectHandle object)
{
    return QString::fromStdString(object.isString() ? object.getUTF8Value()
                                  : object.isName() ? object.getName()
                                                    : std::string());
}

QString textOfField(QPDFObjectHandle value)
{
    if (value.isStream()) {
        QByteArray bytes;
        if (!unpackerOf(value)(appendingTo(bytes, 16 * kMiB)))
            throw std::runtime_error("A field's value cannot be read.");
        return pdfText(QPDFObjectHandle::newString(bytes.toStdString()));
    }
    QStringList texts;
    std::ranges::transform(itemsOfEntry(value), std::back_inserter(texts), pdfText);
    return texts.join(", ");
}

QRectF rectangleOf(QPDFObjectHandle array)
{
    const QPDFObjectHandle::Rectangle box = array.getArrayAsRectangle();
    return QRectF(QPointF(box.llx, box.lly), QPointF(box.urx, box.ury));
}

bool isJpegStream(QPDFObjectHandle stream)
{
    const std::vector<QPDFObjectHandle> filters = itemsOfEntry(stream.getDict().getKey("/Filter"));
    return !filters.empty() && QStringList{"/DCTDecode", "/DCT"}.contains(pdfText(filters.back()));
}

ReaderContext::Unpack unpackerOf(QPDFObjectHandle stream)
{
    return [stream](const ChunkSink& sink) mutable -> Result<> {
        // qpdf undoes all of a stream's filters or none, so a JPEG's own is taken off the list meanwhile.
        QPDFObjectHandle dictionary = stream.getDict();
        const bool isJpeg = isJpegStream(stream);
        const auto restoring = qScopeGuard([&] {
            if (isJpeg)
                stream.replaceDict(dictionary);
        });
        if (isJpeg) {
            const size_t others = itemsOfEntry(dictionary.getKey("/Filter")).size() - 1;
            stream.replaceDict(dictionary.shallowCopy());
            for (const char* key : {"/Filter", "/DecodeParms"}) {
                std::vector<QPDFObjectHandle> items = itemsOfEntry(dictionary.getKey(key));
                items.resize(others, QPDFObjectHandle::newNull());
                stream.getDict().replaceKey(key, QPDFObjectHandle::newArray(items));
            }
        }
        SinkPipeline pipeline(sink);
        const bool isWhole = stream.pipeStreamData(&pipeline, nullptr, 0, qpdf_dl_specialized, true);
        TRY(pipeline.outcome);
        return isWhole ? Result<>() : damaged("A stream in it cannot be unpacked.");
    };
}

} // namespace countersign
