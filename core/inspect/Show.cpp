#include "inspect/Show.h"

#include "inspect/Pixels.h"
#include "inspect/Readers.h"
#include "inspect/RowPager.h"
#include "inspect/draw/Pages.h"
#include "inspect/leaks/EncodedMembers.h"

#include <QDir>

namespace countersign {
namespace {

/// What a pass that checks nothing reports to.
struct Unheeded {
    ContentRule noRule;
    std::vector<Source> noInputs;
    FindingList ignored;
    LeakCheck noSearch{{}, ignored};
};

/// Goes through a file for one thing, and stops once it has that.
class Skim final : private Unheeded, public ReaderContext {
public:
    explicit Skim(const ShownFile& shown)
        : ReaderContext(shown.source, {noRule, noInputs, ignored, noSearch})
    {
        inclusion = shown.isEmbedded ? Inclusion::Embedded : Inclusion::Archived;
    }

    bool wantsTables = false;
    PageRequest wantedLines;
    qint64 wantedMember = -1;
    QString wantedName;

    std::function<bool(const Line&)> visitLine;

    std::optional<Result<ShownFile>> member;

    Result<> addMember(const QString& name, Inclusion how, const Unpack& unpack) override
    {
        if (m_members++ == wantedMember || (!wantedName.isEmpty() && QDir::cleanPath(name) == wantedName)) {
            QByteArray bytes;
            member = unpack(appendingTo(bytes)).map([&] {
                return ShownFile{Source::of(name, bytes), how == Inclusion::Embedded};
            });
        }
        return step("", 0, 0);
    }

    Result<> scanPart(const QString&, const Unpack&) override { return {}; }

    Result<> step(const char*, qint64, qint64) override
    {
        return member || m_hasLines ? fail(ErrorCode::Cancelled, {}) : Result<>();
    }

    bool needsFindings() const override { return false; }
    bool needsTables() const override { return wantsTables; }
    bool needsLines(qint64 count) const override
    {
        return inspection.lineCount + count > wantedLines.first
               && inspection.lineCount < wantedLines.first + wantedLines.count && !m_hasLines;
    }

private:
    void takeLine(const Line& line) override
    {
        m_hasLines = !visitLine(line) || ++m_linesTaken == wantedLines.count;
    }

    qint64 m_members = 0;
    qint64 m_linesTaken = 0;
    bool m_hasLines = false;
};

} // namespace

Result<ShownFile> ShownFile::within(const Source& source, const std::vector<qint64>& path,
                                    const std::vector<Source>& neighbours)
{
    const auto resolved = [](const Source& page, const QString& address) {
        return QDir::cleanPath(page.name + "/../" + address);
    };
    ShownFile shown{source};
    shown.beside = [=](const QString& address) -> Result<Source> {
        const auto found = std::ranges::find(neighbours, resolved(source, address), &Source::name);
        return found == neighbours.end() ? damaged({}) : Result<Source>(*found);
    };
    for (const qint64 ordinal : path) {
        Skim skim(shown);
        skim.wantedMember = ordinal;
        std::ignore = readContent(skim);
        ShownFile member = skim.member
                               ? TRY(*skim.member)
                               : ShownFile{TRY(encodedMemberOf(shown.source, skim.inclusion, ordinal)), true};
        member.beside = [=, page = member.source](const QString& address) -> Result<Source> {
            Skim other(shown);
            other.wantedName = resolved(page, address);
            std::ignore = readContent(other);
            return TRY(other.member.value_or(damaged({}))).source;
        };
        shown = std::move(member);
    }
    return shown;
}

Inspection ShownFile::outline() const
{
    Skim skim(*this);
    skim.wantsTables = true;
    std::ignore = readContent(skim);
    return skim.inspection;
}

Result<Page> ShownFile::rows(QJsonObject index, const PageRequest& wanted) const
{
    return RowPager(*this, std::move(index)).rows(wanted);
}

Lines ShownFile::lines(const PageRequest& wanted) const
{
    constexpr qint64 kSpanBytes = 48;
    Lines found;
    qint64 bytes = 0;
    const auto take = [&](const Line& line) {
        found.push_back(line);
        bytes += line.text.size() + kSpanBytes * std::ssize(line.spans);
        return bytes < kMaxPageBytes;
    };
    visitLines(take, wanted.first, wanted.count);
    return found;
}

Result<Picture> ShownFile::picture(QString mediaType, const PictureRequest& wanted) const
{
    if (mediaType.isEmpty())
        mediaType = outline().mediaType;
    return hasPages(mediaType) ? drawPage(*this, mediaType, wanted) : drawPicture(source, wanted);
}

void ShownFile::visitLines(const std::function<bool(const Line&)>& visit, qint64 first, qint64 count) const
{
    Skim skim(*this);
    skim.wantedLines = {first, count};
    skim.visitLine = visit;
    std::ignore = readContent(skim);
}

} // namespace countersign
