#include "inspect/scan/Scanners.h"

#include "base/Text.h"
#include "base/Units.h"
#include "findings/ScanFiles.h"
#include "inspect/scan/YaraBlocks.h"
#include "inspect/scan/YaraVariables.h"

#include <QDir>
#include <QProcess>

namespace countersign {
namespace {

constexpr qint64 kSignatureBytes = 8;
constexpr int kYaraSecondsPerBlock = 60;
constexpr qint64 kMaxClamAvBytes = 2000 * kMiB; // It passes over anything larger than 2 GiB.

Result<std::shared_ptr<YR_RULES>> compileRules(const QDir& folder)
{
    static const bool isReady = yr_initialize() == ERROR_SUCCESS;
    YR_COMPILER* compiler = nullptr;
    if (!isReady || yr_compiler_create(&compiler) != ERROR_SUCCESS)
        return fail(ErrorCode::Internal, "it could not start.");
    const auto destroy = qScopeGuard([&] { yr_compiler_destroy(compiler); });

    QString problem;
    yr_compiler_set_callback(
        compiler,
        [](int level, const char*, int line, const YR_RULE*, const char* message, void* first) {
            if (auto& said = *static_cast<QString*>(first); level == YARA_ERROR_LEVEL_ERROR && said.isEmpty())
                said = (line > 0 ? QString("line %1").arg(line) : "at its end")
                       + QString(": %1.").arg(message);
        },
        &problem);
    // Every file is compiled anyway, so one that includes another needs nothing from it.
    yr_compiler_set_include_callback(
        compiler, [](const char*, const char*, const char*, void*) { return ""; }, nullptr, nullptr);

    for (const QByteArray& name : yaraVariablesOf({}, {}).keys()) {
        if (yr_compiler_define_string_variable(compiler, name.constData(), "") != ERROR_SUCCESS)
            return fail(ErrorCode::Internal, "it could not start.");
    }

    const auto add = [&](const QString& name, const QByteArray& rules) -> Result<> {
        if (yr_compiler_add_string(compiler, rules.constData(), qUtf8Printable(name)) != 0)
            return fail(ErrorCode::Internal, QString("its rules are faulty in %1, %2").arg(name, problem));
        return {};
    };
    TRY(add("the starter rules", resourceFile("scan/starter.yar")));
    for (const QString& name : folder.entryList(yaraFilePatterns(), QDir::Files, QDir::Name))
        TRY(add(name, decodeSavedText(TRY(readSmallFile(folder.filePath(name), kMaxHeldBytes))).toUtf8()));

    YR_RULES* rules = nullptr;
    if (yr_compiler_get_rules(compiler, &rules) != ERROR_SUCCESS)
        return fail(ErrorCode::Internal, "its rules could not be compiled.");
    return std::shared_ptr<YR_RULES>(rules, yr_rules_destroy);
}

/// Gives a scanner its variables for as long as this lasts.
class YaraBindings {
public:
    explicit YaraBindings(YR_SCANNER* scanner)
        : m_scanner(scanner)
    {
    }
    ~YaraBindings()
    {
        for (const auto& [variable, value] : m_setAside)
            variable->value.ss = value;
    }
    Q_DISABLE_COPY_MOVE(YaraBindings)

    bool bind(const QByteArray& name, const std::optional<QByteArray>& value)
    {
        if (value)
            return yr_scanner_define_string_variable(m_scanner, name.constData(), value->constData())
                   == ERROR_SUCCESS;
        // YARA has no call for this. An empty string would not do, since a test such as != would hold of it.
        auto* variable = static_cast<YR_OBJECT*>(
            yr_hash_table_lookup(m_scanner->objects_table, name.constData(), nullptr));
        if (variable)
            m_setAside.emplace_back(variable, std::exchange(variable->value.ss, nullptr));
        return variable != nullptr;
    }

private:
    YR_SCANNER* m_scanner;
    std::vector<std::pair<YR_OBJECT*, SIZED_STRING*>> m_setAside;
};

QByteArrayList metaOf(const YR_RULE* rule, const char* name)
{
    QByteArrayList values;
    const YR_META* meta = nullptr;
    yr_rule_metas_foreach(rule, meta)
    {
        if (meta->type == META_TYPE_STRING && qstrcmp(meta->identifier, name) == 0)
            values.append(meta->string);
    }
    return values;
}

QString describeRule(const YR_RULE* rule)
{
    QString words = QString::fromUtf8(rule->identifier);
    for (const QByteArray& description : metaOf(rule, "description"))
        words += " (" + QString::fromUtf8(description) + ')';
    return words;
}

/// The starter rules have them, and say what they are.
std::optional<Cues> cuesOf(const YR_RULES* rules)
{
    QByteArrayList all;
    const YR_RULE* rule = nullptr;
    yr_rules_foreach(rules, rule)
    {
        const QByteArrayList cues = metaOf(rule, "countersign_cue");
        if (cues.isEmpty() || !std::ranges::all_of(cues, Cues::accepts))
            return std::nullopt;
        all += cues;
    }
    return Cues(all);
}

Result<> runYara(YR_RULES* rules, YaraBlocks& blocks, qint64 size, const YaraVariables& variables,
                 QStringList& matches)
{
    const auto note = [](YR_SCAN_CONTEXT*, int message, void* rule, void* all) {
        if (message == CALLBACK_MSG_RULE_MATCHING)
            static_cast<QStringList*>(all)->append(describeRule(static_cast<const YR_RULE*>(rule)));
        return CALLBACK_CONTINUE;
    };
    YR_SCANNER* scanner = nullptr;
    if (yr_scanner_create(rules, &scanner) != ERROR_SUCCESS)
        return fail(ErrorCode::Internal, "it could not start.");
    const auto destroy = qScopeGuard([&] { yr_scanner_destroy(scanner); });
    YaraBindings bindings(scanner);
    for (const auto& [name, value] : variables.asKeyValueRange()) {
        if (!bindings.bind(name, value))
            return fail(ErrorCode::Internal, "it could not start.");
    }
    yr_scanner_set_flags(scanner, SCAN_FLAGS_REPORT_RULES_MATCHING | SCAN_FLAGS_NO_TRYCATCH);
    yr_scanner_set_timeout(scanner,
                           kYaraSecondsPerBlock * static_cast<int>(1 + size / YaraBlocks::kBlockBytes));
    yr_scanner_set_callback(scanner, note, &matches);
    const int status = yr_scanner_scan_mem_blocks(scanner, blocks.iterator());
    if (status == ERROR_SCAN_TIMEOUT)
        return fail(ErrorCode::LimitOutput, "its rules took too long.");
    if (status != ERROR_SUCCESS)
        return fail(ErrorCode::Internal, QString("it stopped with its error %1.").arg(status));
    return {};
}

void reportMalware(FindingList& findings, const QString& where, const QString& scanner, const QString& name)
{
    findings.add("malware", [&] {
        return Finding{
            .where = where,
            .message = QString("%1 takes this for malware: %2. Do not open it anywhere.").arg(scanner, name)};
    });
}

void reportScanFailure(FindingList& findings, const QString& scanner, const Error& error)
{
    findings.addOfWholeFile(error.code == ErrorCode::LimitOutput ? "uninspected.limit"
                                                                 : "uninspected.damaged",
                            QString("%1 did not scan it: %2").arg(scanner, error.message));
}

/// ClamAV is a program and not a library here, since it is under the GPL alone.
Result<QStringList> runClamScan(const Source& file, const QStringList& signatures,
                                const std::function<void(const Progress&)>& progress)
{
    if (file.size > kMaxClamAvBytes)
        return fail(ErrorCode::LimitOutput,
                    QString("it can scan %1 at most.").arg(describeSize(kMaxClamAvBytes)));
    QStringList arguments{
        "--no-summary",         "--stdout",         "--alert-exceeds-max=yes", "--max-filesize=2047M",
        "--max-scansize=4000M", "--max-scantime=0", "--max-files=100000",      "-"};
    for (const QString& path : signatures)
        arguments.prepend("--database=" + path);
    if (progress)
        progress({"Scanning with ClamAV"});

    QProcess scan;
    scan.start(kClamScanPath, arguments);
    std::ignore = file.readInChunks([&](QByteArrayView bytes) -> Result<> {
        scan.write(bytes.data(), bytes.size());
        while (scan.bytesToWrite() > 0) {
            if (!scan.waitForBytesWritten(-1))
                return fail(ErrorCode::Cancelled, {}); // Its exit says why.
        }
        return {};
    });
    scan.closeWriteChannel();
    scan.waitForFinished(-1);

    const QString said = QString::fromUtf8(scan.readAllStandardOutput());
    QStringList names;
    for (const QString& line : said.split('\n')) {
        if (line.endsWith(" FOUND"))
            names.append(line.section(": ", 1).chopped(6));
    }
    if (!names.filter("Heuristics.Limits.Exceeded").isEmpty())
        return fail(ErrorCode::LimitOutput, "it is past one of ClamAV's own limits.");
    const bool ended = scan.error() != QProcess::FailedToStart && scan.exitStatus() == QProcess::NormalExit;
    if (ended && (names.isEmpty() ? scan.exitCode() == 0 && said.contains("stdin: ") : scan.exitCode() == 1))
        return names;
    const QString complaint = QString::fromUtf8(scan.readAllStandardError()).section('\n', 0, 0);
    return fail(ErrorCode::Internal, complaint.isEmpty() ? "it ended without a verdict." : complaint);
}

} // namespace

Scanners::Scanners(const QString& folder)
    : m_rules(compileRules(folder))
    , m_cues(m_rules ? cuesOf(m_rules->get()) : std::nullopt)
{
    for (const QFileInfo& file : QDir(folder).entryInfoList(clamAvFilePatterns(), QDir::Files, QDir::Name))
        m_signatures.append(file.absoluteFilePath());
}

Scanners::YaraScan Scanners::scanWithYara(const Source& file) const
{
    if (!m_rules)
        return {.scanned = outcomeOf(m_rules)};
    if (const auto mayMatch = m_cues ? m_cues->areIn(file) : true; !mayMatch.value_or(false))
        return {.unpacked = outcomeOf(mayMatch)};
    const auto start = file.read(0, kSignatureBytes);
    if (!start)
        return {.unpacked = outcomeOf(start)};
    YaraBlocks blocks(file);
    QStringList matches;
    const auto scanned
        = runYara(m_rules->get(), blocks, file.size, yaraVariablesOf(file.name, *start), matches);
    return {matches, scanned, blocks.outcome()};
}

Scanners::YaraScan Scanners::scanInWindows(const ReaderContext::Unpack& unpack) const
{
    YaraScan whole{.scanned = outcomeOf(m_rules)};
    QByteArray window;
    const auto scanWindow = [&] {
        const YaraScan scan = scanWithYara(Source::of({}, window));
        whole.matches += scan.matches;
        whole.scanned = scan.scanned ? scan.unpacked : scan.scanned;
    };
    whole.unpacked = !whole.scanned ? Result<>() : unpack([&](QByteArrayView bytes) {
        if (whole.scanned && window.size() >= YaraBlocks::kBlockBytes) {
            scanWindow();
            std::ranges::copy(window.last(YaraBlocks::kOverlapBytes),
                              window.begin()); // Its memory is used again.
            window.truncate(YaraBlocks::kOverlapBytes);
        }
        if (whole.scanned)
            window.append(bytes);
        return Result<>();
    });
    if (whole.scanned)
        scanWindow();
    whole.matches.removeDuplicates();
    return whole;
}

Result<> Scanners::report(const YaraScan& scan, const QString& where, FindingList& findings)
{
    for (const QString& match : scan.matches)
        reportMalware(findings, where, "YARA", match);
    if (!scan.scanned && !std::exchange(m_hasYaraFailed, true))
        reportScanFailure(findings, "YARA", scan.scanned.error());
    return scan.unpacked;
}

void Scanners::scanWithClamAv(const Source& file, FindingList& findings,
                              const std::function<void(const Progress&)>& progress)
{
    if (m_signatures.isEmpty())
        return;
    const auto names = runClamScan(file, m_signatures, progress);
    m_hasClamAvRun = names.has_value();
    if (!names)
        reportScanFailure(findings, "ClamAV", names.error());
    for (const QString& name : names.value_or(QStringList()))
        reportMalware(findings, kWholeFile, "ClamAV", name);
}

QStringList Scanners::thatRan() const
{
    QStringList names;
    if (!m_hasYaraFailed)
        names << "malware.yara";
    if (m_hasClamAvRun)
        names << "malware.clamav";
    return names;
}

} // namespace countersign
