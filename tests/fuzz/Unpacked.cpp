#include "fuzz/Unpacked.h"

#include "base/Limits.h"
#include "inspect/archive/Zip.h"
#include "inspect/pdf/PdfPages.h"

#include <QDataStream>

#include <qpdf/QPDF.hh>
#include <zlib.h>

namespace countersign::test {
namespace {

constexpr const char* kZipMark = "@zip";
constexpr const char* kPdfMark = "@pdf";
constexpr const char* kPieceMark = "\n@@\n";
constexpr const char* kStreamMark = "\nstream\n";

/// Larger ones are fonts, pictures and the styles of templates, which would take most of each run.
constexpr qint64 kMaxSeedPieceBytes = 12 * kKiB;

QByteArrayList piecesOf(const QByteArray& bytes)
{
    QByteArrayList pieces;
    for (qsizetype at = bytes.indexOf(kPieceMark); at >= 0;) {
        const qsizetype begin = at + static_cast<qsizetype>(qstrlen(kPieceMark));
        at = bytes.indexOf(kPieceMark, begin);
        pieces << bytes.mid(begin, at < 0 ? -1 : at - begin);
    }
    return pieces;
}

/// Nothing is compressed. libzip takes longer to write a small file than its reader does to check it.
QByteArray zipOfMembers(const QByteArrayList& members)
{
    const auto written = [](auto... numbers) {
        QByteArray bytes;
        QDataStream out(&bytes, QIODevice::WriteOnly);
        out.setByteOrder(QDataStream::LittleEndian);
        ((out << numbers), ...);
        return bytes;
    };
    QByteArray zip;
    QByteArray directory;
    for (const QByteArray& member : members) {
        const QByteArray name = member.left(member.indexOf('\n'));
        const QByteArray data = member.mid(name.size() + 1);
        const auto size = static_cast<quint32>(data.size());
        const auto sum = static_cast<quint32>(crc32(0, reinterpret_cast<const Bytef*>(data.data()), size));
        const QByteArray header = written(quint16{10}, quint64{0}, sum, size, size,
                                          static_cast<quint16>(name.size()), quint16{0});
        directory += "PK\1\2" + written(quint16{10}) + header + QByteArray(10, '\0')
                     + written(static_cast<quint32>(zip.size())) + name;
        zip += "PK\3\4" + header + name + data;
    }
    const auto count = static_cast<quint16>(members.size());
    return zip + directory + "PK\5\6"
           + written(quint32{0}, count, count, static_cast<quint32>(directory.size()),
                     static_cast<quint32>(zip.size()), quint16{0});
}

/// The first piece is what the trailer has.
QByteArray pdfOfObjects(const QByteArrayList& pieces)
{
    QByteArray pdf = "%PDF-1.7\n";
    QByteArray table = "0000000000 65535 f \n";
    for (qsizetype number = 1; number < pieces.size(); ++number) {
        QByteArray object = pieces[number];
        if (const qsizetype mark = object.indexOf(kStreamMark); mark >= 0 && object.startsWith("<<")) {
            const qsizetype length = object.size() - mark - static_cast<qsizetype>(qstrlen(kStreamMark));
            object.insert(2, "/Length " + QByteArray::number(length) + ' ').append("\nendstream");
        }
        table += QByteArray::number(pdf.size()).rightJustified(10, '0') + " 00000 n \n";
        pdf += QByteArray::number(number) + " 0 obj\n" + object + "\nendobj\n";
    }
    const QByteArray size = QByteArray::number(pieces.size());
    return pdf + "xref\n0 " + size + '\n' + table + "trailer<</Size " + size + ' ' + pieces.value(0)
           + ">>\nstartxref\n" + QByteArray::number(pdf.size()) + "\n%%EOF\n";
}

Result<QByteArray> unpackedSampleZip(const QByteArray& bytes)
{
    const Zip zip = TRY(Zip::open(Source::of({}, bytes)));
    QByteArrayList members;
    for (const QString& name : zip.names())
        members << name.toUtf8() + '\n' + zip.readAll(name, kMaxSeedPieceBytes).value_or("<large/>");
    return unpackedZip(members);
}

QByteArray pieceOfObject(QPDFObjectHandle object)
{
    if (!object.isStream())
        return QByteArray::fromStdString(object.unparseResolved());
    QPDFObjectHandle dictionary = object.getDict().shallowCopy();
    const bool isPhotograph = dictionary.getKey("/Filter").unparse().find("/DCTDecode") != std::string::npos;
    const std::shared_ptr<Buffer> data = isPhotograph ? object.getRawStreamData() : object.getStreamData();
    for (const char* key : {"/Length", "/DecodeParms", isPhotograph ? "" : "/Filter"})
        dictionary.removeKey(key);
    return QByteArray::fromStdString(dictionary.unparse()) + kStreamMark
           + QByteArray(reinterpret_cast<const char*>(data->getBuffer()),
                        std::min(static_cast<qint64>(data->getSize()), kMaxSeedPieceBytes));
}

Result<QByteArray> unpackedSamplePdf(const QByteArray& bytes)
{
    return guardQpdf([&]() -> Result<QByteArray> {
        QPDF pdf;
        pdf.setSuppressWarnings(true);
        pdf.processMemoryFile("", bytes.constData(), static_cast<size_t>(bytes.size()));
        QByteArrayList objects;
        for (int number = 1; std::cmp_less_equal(number, pdf.getObjectCount()); ++number)
            objects << pieceOfObject(pdf.getObjectByID(number, 0));
        QPDFObjectHandle trailer = pdf.getTrailer();
        return unpackedPdf(objects,
                           QByteArray::fromStdString("/Root " + trailer.getKey("/Root").unparse() + " /Info "
                                                     + trailer.getKey("/Info").unparse()));
    });
}

} // namespace

QByteArray unpackedZip(const QByteArrayList& members)
{
    return (QByteArrayList{kZipMark} + members).join(kPieceMark);
}

QByteArray unpackedPdf(const QByteArrayList& objects, const QByteArray& trailer)
{
    return (QByteArrayList{kPdfMark, trailer} + objects).join(kPieceMark);
}

QByteArray packed(const QByteArray& bytes)
{
    if (bytes.startsWith(kZipMark))
        return zipOfMembers(piecesOf(bytes));
    return bytes.startsWith(kPdfMark) ? pdfOfObjects(piecesOf(bytes)) : bytes;
}

QByteArrayList seedsOfSample(const QByteArray& bytes, const QString& extension)
{
    const auto unpacked = bytes.startsWith("%PDF-") ? unpackedSamplePdf(bytes) : unpackedSampleZip(bytes);
    if (!unpacked)
        return {bytes};
    // What lies between a zip's members, and a PDF's earlier versions, are only in the file as it is.
    const bool keepsBoth = (extension == "zip" || extension == "pdf") && bytes.size() <= kMaxSeedPieceBytes;
    return keepsBoth ? QByteArrayList{*unpacked, bytes} : QByteArrayList{*unpacked};
}

} // namespace countersign::test
