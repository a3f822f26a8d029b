#include "inspect/Check.h"
#include "inspect/pdf/PageGeometry.h"
#include "inspect/pdf/PdfPages.h"
#include "inspect/redact/PdfEdits.h"
#include "inspect/redact/PictureCopy.h"
#include "inspect/redact/WordEraser.h"

#include <QPdfSelection>
#include <QRegularExpression>

#include <qpdf/QPDFPageDocumentHelper.hh>

#include <ranges>
#include <span>

namespace countersign {
namespace {

class PdfCommentRemover : public QPDFObjectHandle::TokenFilter {
public:
    void handleToken(const QPDFTokenizer::Token& token) override
    {
        if (token.getType() != QPDFTokenizer::tt_comment)
            writeToken(token);
    }
};

/// Pages may share a list of resources, some of which only a blacked-out page shows. qpdf's own remedy leaves
/// the patterns and masks, and leaves everything if a name is not in the list.
class PdfResourcePruner {
public:
    using PdfNames = std::set<std::string>;

    /// Leaves a page, form or pattern only what its content names. Gives the names that it has nothing for,
    /// which a viewer may look up in whatever draws it. Throws if its content cannot be read.
    PdfNames prune(QPDFObjectHandle holder, int depth = 0)
    {
        constexpr int kMaxFormDepth = 100;
        if (depth > kMaxFormDepth)
            throw std::runtime_error("Its drawings are nested too deeply.");
        const auto [known, isNew] = m_lacked.try_emplace(holder.getObjGen());
        PdfNames& lacked = known->second;
        if (!isNew)
            return lacked;
        PdfNames names = namesIn(holder);
        QPDFObjectHandle keys = holder.isStream() ? holder.getDict() : holder;
        QPDFObjectHandle all = keys.getKey("/Resources");
        if (!all.isDictionary())
            return lacked = names;

        QPDFObjectHandle kept = all.shallowCopy();
        std::vector<std::string> kinds{"/Font", "/XObject", "/Pattern", "/Shading", "/ExtGState"};
        std::erase_if(kinds, [&](const std::string& kind) { return !all.getKey(kind).isDictionary(); });
        for (const std::string& kind : kinds)
            kept.replaceKey(kind, QPDFObjectHandle::newDictionary());
        for (std::vector<std::string> pending(names.begin(), names.end()); !pending.empty();) {
            const std::string name = std::move(pending.back());
            pending.pop_back();
            bool isFound = false;
            for (const std::string& kind : kinds) {
                QPDFObjectHandle resource = all.getKey(kind).getKey(name);
                if (resource.isNull())
                    continue;
                isFound = true;
                kept.getKey(kind).replaceKey(name, resource);
                QPDFObjectHandle drawing = drawingOf(resource);
                std::ranges::copy_if(drawing.isStream() ? prune(drawing, depth + 1) : PdfNames(),
                                     std::back_inserter(pending),
                                     [&](const std::string& more) { return names.insert(more).second; });
            }
            if (!isFound)
                lacked.insert(name);
        }
        keys.replaceKey("/Resources", kept);
        return lacked;
    }

private:
    static PdfNames namesIn(QPDFObjectHandle holder)
    {
        struct : QPDFObjectHandle::TokenFilter {
            PdfNames names;
            void handleToken(const QPDFTokenizer::Token& token) override
            {
                if (token.getType() == QPDFTokenizer::tt_name)
                    names.insert(token.getValue());
            }
        } collector;
        if (holder.isStream())
            holder.filterAsContents(&collector);
        else if (holder.hasKey("/Contents"))
            holder.filterPageContents(&collector);
        return collector.names;
    }

    /// The content that a form, a pattern or a state's mask draws. Anything else gives no stream.
    static QPDFObjectHandle drawingOf(QPDFObjectHandle resource)
    {
        if (resource.isStream() && (resource.isFormXObject() || resource.getDict().hasKey("/PatternType")))
            return resource;
        if (resource.isDictionary() && resource.getKey("/SMask").isDictionary())
            return resource.getKey("/SMask").getKey("/G");
        return QPDFObjectHandle::newNull();
    }

    std::map<QPDFObjGen, PdfNames> m_lacked;
};

/// Leaves only the mark-ups that are drawn on a page, and says whether there are any. One may be a cover.
bool keepDrawnMarkups(QPDFPageObjectHelper& page)
{
    QPDFObjectHandle drawn = QPDFObjectHandle::newArray();
    for (QPDFAnnotationObjectHelper& annotation : page.getAnnotations()) {
        const std::string kind = annotation.getSubtype();
        QPDFObjectHandle object = annotation.getObjectHandle();
        if (kind == "/Redact") { // It was meant to be black by now.
            QPDFObjectHandle cover
                = QPDFObjectHandle::parse("<< /Type /Annot /Subtype /Square /C [0 0 0] /IC [0 0 0] >>");
            cover.replaceKey("/Rect", object.getKey("/Rect"));
            drawn.appendItem(cover);
        } else if (!QStringList{"/Link", "/Popup", "/Text", "/FileAttachment", "/Sound"}.contains(
                       QString::fromStdString(kind))) {
            drawn.appendItem(object);
        }
    }
    page.getObjectHandle().replaceKey("/Annots", drawn);
    return drawn.getArrayNItems() > 0;
}

/// A new PDF of an old one's pages and nothing else. A page keeps its text and drawing, and so its size,
/// unless something must go from it or it hides something. Such a page becomes a picture.
class PdfCopy {
public:
    explicit PdfCopy(const Copying& copying)
        : m_copying(copying)
        , m_eraser(copying)
    {
    }

    Result<QByteArray> write()
    {
        TRY(open());

        for (int page = 0; page < m_pages->count(); ++page)
            m_isPictured[page] = m_isPictured[page] || !areasToBlackOut(m_copying.redaction, page).empty()
                                 || (m_eraser.hasWords() && !m_eraser.find(textOf(page)).empty());
        TRY(notePagesThatHide());
        return assemble(true);
    }

private:
    struct Blackout {
        std::vector<QRectF> areas; ///< In fractions of the page.
        QString textLeft;
    };

    Result<> open()
    {
        m_bytes = TRY(m_copying.file.readAll(kMaxHeldBytes));
        TRY(countPages(m_bytes));
        TRY(PdfPages::open(m_bytes));
        m_pdf.setSuppressWarnings(true);
        m_pdf.processMemoryFile("", m_bytes.constData(), m_bytes.size());
        QPDFPageDocumentHelper document(m_pdf);
        document.pushInheritedAttributesToPage();
        TRY(flattenForm(m_pdf));
        // Without its list of layers, a viewer would show those that are switched off.
        const bool hasLayers = m_pdf.getRoot().hasKey("/OCProperties");
        for (QPDFPageObjectHelper& page : document.getAllPages())
            m_isPictured.push_back(keepDrawnMarkups(page) || hasLayers);
        m_pdf.getTrailer().removeKey("/Encrypt");

        const QByteArray flat = bytesOf(m_pdf);
        m_pages = TRY(PdfPages::open(flat));
        if (m_pages->count() != std::ssize(m_isPictured))
            return damaged("Programs would differ on how many pages it has.");
        m_geometries = geometriesOf(flat, *m_pages);

        for (size_t number = 0; QPDFPageObjectHelper & page : document.getAllPages()) {
            if (!stripPage(page.getObjectHandle()))
                m_isPictured[number] = true;
            ++number;
        }
        for (QPDFObjectHandle object : m_pdf.getAllObjects()) {
            QPDFObjectHandle keys = object.isStream() ? object.getDict() : object;
            for (const char* key :
                 {"/Metadata", "/PieceInfo", "/Alternates", "/AF", "/PTEX.FileName", "/PTEX.InfoDict"}) {
                if (keys.isDictionary())
                    keys.removeKey(key);
            }
        }
        return {};
    }

    /// False if there is no telling what it needs.
    static bool stripPage(QPDFObjectHandle page)
    {
        static const QStringList needed{"/Type",     "/Parent", "/MediaBox",  "/CropBox", "/Rotate",
                                        "/UserUnit", "/Group",  "/Resources", "/Contents"};
        for (const std::string& key : page.getKeys()) {
            if (!needed.contains(QString::fromStdString(key)))
                page.removeKey(key);
        }
        try {
            PdfResourcePruner().prune(page);
            return true;
        } catch (const std::runtime_error&) {
            return false;
        }
    }

    /// In fractions of the page, a box for each line.
    std::vector<QRectF> boxesOf(const QPdfSelection& selection, int page) const
    {
        const QSizeF size = m_pages->sizeOf(page).expandedTo({1, 1});
        const QTransform toFractions
            = m_geometries[page].fromViewer() * QTransform::fromScale(1 / size.width(), 1 / size.height());
        std::vector<QRectF> boxes;
        for (const QPolygonF& outline : selection.bounds())
            boxes.push_back(toFractions.mapRect(outline.boundingRect()));
        return boxes;
    }

    QPdfSelection select(int page, TextRange range) const
    {
        return m_pages->document().getSelectionAtIndex(page, static_cast<int>(range.begin),
                                                       static_cast<int>(range.end - range.begin));
    }

    QString textOf(int page) const
    {
        // The viewer marks a hyphen at the end of a line with one of these.
        return m_pages->document().getAllText(page).text().replace(QChar(0xFFFE), '-').replace(QChar(2), '-');
    }

    /// Each question loads the page afresh, so the words are halved, and a stretch that touches no area is
    /// passed over.
    void forEachCovered(int page, std::span<const TextRange> words, const std::vector<QRectF>& areas,
                        const std::function<void(TextRange)>& take) const
    {
        if (words.empty())
            return;
        const TextRange all{words.front().begin, words.back().end};
        const std::vector<QRectF> boxes = boxesOf(select(page, all), page);
        const auto isCovered = [&](const QRectF& box) {
            const double slack = box.height() / 5;
            return std::ranges::any_of(areas, [&](const QRectF& area) {
                return area.adjusted(-slack, -slack, slack, slack).contains(box);
            });
        };
        const auto isTouched = [&](const QRectF& box) {
            return std::ranges::any_of(areas, [&](const QRectF& area) { return area.intersects(box); });
        };
        if (words.size() == 1 && !boxes.empty() && std::ranges::all_of(boxes, isCovered)) {
            take(all);
        } else if (words.size() > 1 && std::ranges::any_of(boxes, isTouched)) {
            forEachCovered(page, words.first(words.size() / 2), areas, take);
            forEachCovered(page, words.subspan(words.size() / 2), areas, take);
        }
    }

    Result<Blackout> blackoutOf(int page) const
    {
        static const QRegularExpression word(R"(\S+)");
        const QString text = textOf(page);
        Blackout blackout{areasToBlackOut(m_copying.redaction, page), text};
        const auto blank = [&](TextRange range) {
            std::fill(blackout.textLeft.begin() + range.begin, blackout.textLeft.begin() + range.end, u' ');
        };
        std::vector<TextRange> words;
        for (const QRegularExpressionMatch& match :
             word.globalMatch(blackout.areas.empty() ? QString() : text))
            words.push_back({match.capturedStart(), match.capturedEnd()});
        forEachCovered(page, words, blackout.areas, blank);
        for (const TextRange range : m_eraser.find(text)) {
            const QPdfSelection selection = select(page, range);
            const auto letters
                = [](QString some) { return some.removeIf([](QChar c) { return !c.isLetterOrNumber(); }); };
            if (selection.bounds().isEmpty()
                || letters(selection.text()) != letters(text.sliced(range.begin, range.end - range.begin)))
                return damaged(
                    QString("The words' place on page %1 cannot be told. Black out the area instead.")
                        .arg(page + 1));
            // With room above and below, so that the box does not trace the letters.
            for (const QRectF& box : boxesOf(selection, page))
                blackout.areas.push_back(box.adjusted(0, -box.height() / 8, 0, box.height() / 8));
            blank(range);
        }
        blackout.textLeft.remove('\r');
        return blackout;
    }

    Result<QImage> pictureOf(int page, const QSizeF& points) const
    {
        constexpr double kCopyDotsPerInch = 150;
        constexpr double kLongestCopiedSide = 8000;
        const double scale
            = std::min(kCopyDotsPerInch / 72, kLongestCopiedSide / std::max(points.width(), points.height()));
        const QSize size = (points * scale).toSize().expandedTo({1, 1});
        const Blackout blackout = TRY(blackoutOf(page));
        QImage drawn = TRY(m_pages->draw(page, size, {{}, size}));
        blackOut(drawn, blackout.areas);
        m_copying.ledger.pictured.push_back({page, blackout.textLeft});
        return drawn;
    }

    Result<QByteArray> assemble(bool withPictured)
    {
        QPDF copy;
        copy.setSuppressWarnings(true);
        copy.emptyPDF();
        const std::vector<QPDFObjectHandle> originals = m_pdf.getAllPages();
        for (int page = 0; page < m_pages->count(); ++page) {
            if (!m_isPictured[page]) {
                copy.addPage(originals[page], false);
                if (QPDFObjectHandle added = copy.getAllPages().back(); added.hasKey("/Contents"))
                    added.addContentTokenFilter(std::make_shared<PdfCommentRemover>());
            } else if (withPictured) {
                const QSizeF points = m_pages->sizeOf(page).expandedTo({1, 1});
                copy.addPage(pageOfPicture(copy, TRY(pictureOf(page, points)), points), false);
            }
        }
        return bytesOf(copy);
    }

    /// Checks the pages that would keep their text. A check places only its first findings, so it may take
    /// several. What still hides at no known page could be on each.
    Result<> notePagesThatHide()
    {
        constexpr int kMostRounds = 5;
        for (int round = 0; round < kMostRounds; ++round) {
            std::vector<int> kept;
            std::ranges::copy_if(std::views::iota(0, m_pages->count()), std::back_inserter(kept),
                                 [&](int page) { return !m_isPictured[page]; });
            if (kept.empty())
                return {};
            Findings hiding = TRY(checkFile(Source::of("copy.pdf", TRY(assemble(false))), {}, {})).findings;
            std::erase_if(hiding, [](const Finding& finding) {
                return finding.severity
                           < (finding.code == "hidden.metadata" ? Severity::Blocking : Severity::Warning)
                       || (!isLeftOutByCleaning(finding.code) && !finding.code.startsWith("uninspected."));
            });
            const size_t placed = std::erase_if(hiding, [&](const Finding& finding) {
                const bool isPlaced
                    = finding.member < 0 && finding.page >= 0 && finding.page < std::ssize(kept);
                if (isPlaced)
                    m_isPictured[kept[finding.page]] = true;
                return isPlaced;
            });
            if (hiding.empty())
                return {};
            if (placed == 0)
                break;
        }
        m_isPictured.assign(m_isPictured.size(), true);
        return {};
    }

    const Copying& m_copying;
    WordEraser m_eraser;
    QByteArray m_bytes;
    QPDF m_pdf;
    std::unique_ptr<PdfPages> m_pages; ///< With the form flattened, and the mark-ups still on.
    std::vector<PageGeometry> m_geometries;
    std::vector<bool> m_isPictured;
};

} // namespace

Result<QByteArray> copyPdf(const Copying& copying)
{
    return guardQpdf([&] { return PdfCopy(copying).write(); });
}

} // namespace countersign
