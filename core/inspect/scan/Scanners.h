#pragma once

#include "findings/Inspection.h"
#include "inspect/ReaderContext.h"
#include "inspect/scan/Cues.h"

#include <memory>

struct YR_RULES;

namespace countersign {

/// The malware scanners of one check. One that fails has not found the file clean: its failure is a finding.
class Scanners {
public:
    /// `folder` holds YARA's rules, beside the starter ones, and ClamAV's signatures.
    explicit Scanners(const QString& folder);

    struct YaraScan {
        QStringList matches;
        Result<> scanned;
        Result<> unpacked;
    };

    /// No scan need be started then, since it might take as long to fail.
    bool hasYaraFailed() const { return m_hasYaraFailed; }
    /// From any thread. The file's name is empty if it has none of its own.
    YaraScan scanWithYara(const Source& file) const;
    /// For a part that can be read only once. Each window of it is scanned as a file by itself.
    YaraScan scanInWindows(const ReaderContext::Unpack& unpack) const;
    /// Returns how the unpacking went.
    Result<> report(const YaraScan& scan, const QString& where, FindingList& findings);
    /// Does nothing unless ClamAV is installed and has signatures. It unpacks containers by itself.
    void scanWithClamAv(const Source& file, FindingList& findings,
                        const std::function<void(const Progress&)>& progress);

    /// Those that went through all that they were given, as the names of checks.
    QStringList thatRan() const;

private:
    Result<std::shared_ptr<YR_RULES>> m_rules;
    std::optional<Cues> m_cues; ///< If every rule has some.
    QStringList m_signatures;
    bool m_hasYaraFailed = false;
    bool m_hasClamAvRun = false;
};

} // namespace countersign
