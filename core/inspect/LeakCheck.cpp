#include "inspect/LeakCheck.h"

#include "inspect/RecordReader.h"
#include "inspect/Secrets.h"
#include "inspect/Words.h"

namespace countersign {
namespace {

constexpr int kMaxEncodingDepth = 2;
constexpr size_t kShortestEncodedRun = 8;

bool isBase64Character(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '+' || c == '/'
           || c == '-' || c == '_';
}

/// What a run decodes to as hex or as either kind of base64, where that is text. Ordinary words give noise.
QByteArrayList decodingsOf(std::string_view run)
{
    QByteArray bytes = QByteArrayView(run).toByteArray();
    QByteArrayList decodings;
    if (const QByteArray hex = run.starts_with("0x") ? bytes.sliced(2) : bytes;
        std::ranges::all_of(hex, [](char c) { return std::isxdigit(c); }))
        decodings.append(QByteArray::fromHex(hex));
    decodings.append(QByteArray::fromBase64(bytes.replace('-', '+').replace('_', '/')));
    decodings.removeIf([](const QByteArray& decoded) {
        return !decoded.isValidUtf8() || std::ranges::any_of(decoded, [](unsigned char c) {
            return c < '\t' || (c > '\r' && c < ' ');
        });
    });
    return decodings;
}

Finding withWords(Finding finding, const QString& message, std::string_view excerpt)
{
    finding.message = message;
    finding.excerpt = toQString(excerpt.substr(0, kKiB));
    return finding;
}

} // namespace

LeakCheck::LeakCheck(SensitiveValues values, FindingList& findings)
    : m_values(std::move(values))
    , m_findings(findings)
{
}

void LeakCheck::search(std::string_view text, const Locate& locate, int depth)
{
    const char* form = depth > 0 ? ", in encoded form" : "";
    if (!m_values.isEmpty())
        searchValues(text, locate, form);

    if (const char* secret = secretIn(text))
        m_findings.add("leak.secret", [&] {
            return withWords(locate(),
                             QString("This looks like %1%2. Treat it as exposed.").arg(secret, form), {});
        });
    if (depth < kMaxEncodingDepth)
        searchEncodedRuns(text, locate, depth);
}

void LeakCheck::searchLine(std::string_view line, const Locate& locate)
{
    search(line, locate);
    for (size_t begin = 0; !m_values.isEmpty() && begin < line.size();) {
        const size_t end = std::min(line.find_first_of(",;:|\t", begin), line.size());
        if (const std::string_view field = line.substr(begin, end - begin);
            field.size() < line.size() && Figure::read(field))
            searchValues(field, locate, "");
        begin = end + 1;
    }
}

void LeakCheck::searchValues(std::string_view text, const Locate& locate, const char* form)
{
    const auto match = m_values.find(text);
    const auto describe = [&] {
        return withWords(locate(),
                         QString("This holds a value from %1%2.").arg(match.value_or(QString()), form), text);
    };
    if (const int digits = SensitiveValues::digitsOf(text); digits > 0) {
        NumberTally& tally = m_numbers[digits];
        ++tally.seen;
        if (match && ++tally.matched <= FindingList::kMaxPerCode)
            tally.first.push_back(m_findings.placed(describe()));
    } else if (match) {
        m_findings.add("leak.confidential", describe);
    }
}

void LeakCheck::searchEncodedRuns(std::string_view text, const Locate& locate, int depth)
{
    const size_t shortest = m_values.isEmpty() ? kShortestSecret : kShortestEncodedRun;
    for (const char* at = text.begin(); static_cast<size_t>(text.end() - at) >= shortest;) {
        const char* end = std::find_if_not(at, text.end(), isBase64Character);
        if (static_cast<size_t>(end - at) >= shortest) {
            for (const QByteArray& decoded : decodingsOf({at, end}))
                search({decoded.constData(), static_cast<size_t>(decoded.size())}, locate, depth + 1);
        }
        at = std::find_if(end, text.end(), isBase64Character);
    }
}

void LeakCheck::finish()
{
    // Among thousands of five-digit salaries, an honest average will now and then equal one of them.
    constexpr double kNegligible = 0.01;
    constexpr qint64 kFewestTelling = 4;
    for (const auto& [digits, tally] : m_numbers) {
        const double expected = static_cast<double>(tally.seen) * m_values.chanceOfNumber(digits);
        const double surprising = std::min(5 * expected, 0.9 * static_cast<double>(tally.seen));
        if (expected >= kNegligible
            && (tally.matched < kFewestTelling || static_cast<double>(tally.matched) < surprising))
            continue;
        const Findings& first = tally.first;
        for (qint64 match = 0; match < tally.matched; ++match)
            m_findings.add("leak.confidential", [&] { return first.at(match); });
    }
}

} // namespace countersign
