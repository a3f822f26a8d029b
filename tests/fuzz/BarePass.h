#pragma once

#include "fuzz/Targets.h"
#include "inspect/ReaderContext.h"

namespace countersign::test {

/// What a pass reports to, where nothing is done with it.
struct Unreported {
    ContentRule noRule;
    std::vector<Source> noInputs;
    FindingList found;
    LeakCheck search{{}, found};
};

/// One pass that wants both findings and lines, but decodes no pixels and opens no member. Its time is spent
/// in the reader itself.
class BarePass final : private Unreported, public ReaderContext {
public:
    explicit BarePass(const Source& source)
        : ReaderContext(source, {noRule, noInputs, found, search})
    {
    }

    Result<> addMember(const QString&, Inclusion, const Unpack&) override { return {}; }
    Result<> scanPart(const QString&, const Unpack&) override { return {}; }
    Result<> step(const char*, qint64, qint64) override { return {}; }
    bool needsFindings() const override { return true; }
    bool needsTables() const override { return false; }
    bool needsLines(qint64) const override { return true; }

private:
    void takeLine(const Line& line) override
    {
        insist(line.spans.empty() || line.spans.back().end() <= line.text.size());
    }
};

} // namespace countersign::test
