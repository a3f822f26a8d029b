#include "inspect/LeakCheck.h"

#include "inspect/RecordReader.h"

#include <re2/re2.h>

namespace countersign {
namespace {

constexpr int kMaxEncodingDepth = 2;
constexpr size_t kShortestEncodedRun = 8;
constexpr size_t kShortestSecret = 20;

struct SecretForm {
    const char* name;
    const char* pattern;
};

constexpr auto kSecretForms = std::to_array<SecretForm>({
    {"a private key", R"(-----BEGIN [A-Z0-9 ]*PRIVATE KEY)"},
    {"an AWS access key", R"(\b(AKIA|ASIA)[A-Z0-9]{16}\b)"},
    {"a GitHub token", R"(\b(gh[pousr]_[A-Za-z0-9]{36}|github_pat_\w{60}))"},
    {"a GitLab token", R"(\bglpat-[\w-]{20})"},
    {"a Slack token", R"(\bxox[abeprs]-\d[A-Za-z0-9-]{14})"},
    {"a Stripe key", R"(\b[rs]k_live_[A-Za-z0-9]{16})"},
    {"a Google API key", R"(\bAIza[\w-]{35})"},
    {"a model provider's API key", R"(\bsk-(ant|proj)-[\w-]{32})"},
    {"a signed web token", R"(\beyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{16})"},
    {"an address with a password in it", R"(://[^/\s:@]{1,64}:[^/\s@*<${]{6,128}@\w)"},
    {"a Countersign agent's token", R"(\bcs_[0-9a-f]{64})"},
});

const char* secretIn(std::string_view text)
{
    static const RE2 anyForm = [] {
        std::string all;
        for (const SecretForm& form : kSecretForms)
            all.append(all.empty() ? "" : "|").append(form.pattern);
        return RE2(all);
    }();
    const re2::StringPiece piece(text.data(), text.size());
    if (text.size() < kShortestSecret || !RE2::PartialMatch(piece, anyForm))
        return nullptr;
    static const auto eachForm = [] {
        std::vector<std::unique_ptr<RE2>> compiled;
        compiled.reserve(kSecretForms.size());
        for (const SecretForm& form : kSecretForms)
            compiled.push_back(std::make_unique<RE2>(form.pattern));
        return compiled;
    }();
    const auto form
        = std::ranges::find_if(eachForm, [&](const auto& each) { return RE2::PartialMatch(piece, *each); });
    return kSecretForms.at(form - eachForm.begin()).name;
}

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
    // No excerpt: findings are stored and shown more widely than a live key should be.
    if (const char* secret = secretIn(text))
        m_findings.add("leak.secret", [&] {
            return withWords(locate(),
                             QString("This looks like %1%2. Treat it as exposed.").arg(secret, form), {});
        });
    if (depth < kMaxEncodingDepth)
        searchEncodedRuns(text, locate, depth);
}

void LeakCheck::searchValues(std::string_view text, const Locate& locate, const char* form)
{
    const auto match = m_values.find(text);
    const auto describe = [&] {
        return withWords(
            locate(), QString("This holds a value from %1%2.").arg(match ? match->origin : QString(), form),
            text);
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
