#include "inspect/Show.h"

#include "inspect/Readers.h"
#include "inspect/table/RowIndex.h"
#include "inspect/workbook/WorkbookRows.h"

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
class Skim final : private Unheeded, public Reading {
public:
    explicit Skim(const ShownFile& shown)
        : Reading(shown.source, {noRule, noInputs, ignored, noSearch})
    {
        inclusion = shown.isEmbedded ? Inclusion::Embedded : Inclusion::Archived;
    }

    bool wantsTables = false;
    PageRequest wantedLines;
    qint64 wantedMember = -1;

    Lines lines;
    std::optional<Result<ShownFile>> member;

    Result<> addMember(const QString& name, Inclusion how, const Unpack& unpack) override
    {
        if (m_members++ == wantedMember) {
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
        const bool hasLines = wantedLines.count > 0 && (std::ssize(lines) == wantedLines.count || isFull());
        return member || hasLines ? fail(ErrorCode::Cancelled, {}) : Result<>();
    }

    bool needsFindings() const override { return false; }
    bool needsTables() const override { return wantsTables; }
    bool needsLines(qint64 count) const override
    {
        return inspection.lineCount + count > wantedLines.first
               && inspection.lineCount < wantedLines.first + wantedLines.count && !isFull();
    }

private:
    void takeLine(const Line& line) override
    {
        constexpr qint64 kSpanBytes = 48;
        lines.push_back(line);
        m_bytes += line.text.size() + kSpanBytes * std::ssize(line.spans);
    }

    bool isFull() const { return m_bytes >= kMaxPageBytes; }

    qint64 m_members = 0;
    qint64 m_bytes = 0;
};

} // namespace

Result<ShownFile> ShownFile::within(const Source& source, const std::vector<qint64>& path)
{
    ShownFile shown{source};
    for (const qint64 ordinal : path) {
        Skim skim(shown);
        skim.wantedMember = ordinal;
        std::ignore = readContent(skim);
        shown = TRY(skim.member.value_or(damaged("There is no such file inside this one.")));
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
    if (index.isEmpty())
        index = outline().index;
    if (index.contains("header_rows"))
        return readSheetRows(source, index.value("header_rows")[wanted.table].toInteger(), wanted);
    const Rows found = TRY(readRows(source, index, wanted.first, wanted.count));
    return Page{found};
}

Lines ShownFile::lines(const PageRequest& wanted) const
{
    Skim skim(*this);
    skim.wantedLines = wanted;
    std::ignore = readContent(skim);
    return skim.lines;
}

} // namespace countersign
