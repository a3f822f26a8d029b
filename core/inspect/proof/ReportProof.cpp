#include "inspect/proof/ReportProof.h"

#include "base/Text.h"
#include "base/Units.h"
#include "inspect/Utf8.h"
#include "inspect/proof/InputSources.h"
#include "inspect/proof/Testimony.h"
#include "inspect/proof/Verdicts.h"
#include "inspect/sources/Asides.h"
#include "inspect/table/BothCores.h"
#include "inspect/table/Status.h"

#include <deque>

namespace countersign {

namespace {

QString listOfFields(const QStringList& fields)
{
    constexpr qsizetype kMostNamed = 4;
    constexpr qsizetype kLongestName = 60;
    QStringList named;
    for (const QString& field : fields.mid(0, kMostNamed))
        named << u'“' + field.left(kLongestName) + u'”';
    return named.join(", ") + (fields.size() > kMostNamed ? " and others" : "");
}

bool claimsValues(const ContentRule& rule)
{
    return rule.compare || std::ranges::any_of(rule.columns, [&](const ColumnRule& column) {
               return rule.bindsToRow(column);
           });
}

class ReportProof {
public:
    ReportProof(const Report& report, const ContentRule& rule, const std::vector<Source>& inputs,
                const Recording& recording, FindingList& findings)
        : m_report(report)
        , m_rule(rule)
        , m_inputs(report, rule, inputs)
        , m_fetched(report, inputs, recording)
        , m_sent(Echoes::inAllSent(inputs))
        , m_findings(findings)
    {
    }

    void run(Inspection& inspection)
    {
        m_own = m_inputs.own(claimsValues(m_rule) ? InputSources::Need::Evidence
                                                  : InputSources::Need::Coverage);
        planClaims();
        ProofCounts counts;
        onBothCores(
            m_report.size() > kRowsWorthAThread, [this] { hearOurSide(); }, [this] { hearTheirSide(); });
        counts.missing = reportMissing();
        if (m_own && m_own->mustBeCovered)
            inspection.checks << "proof.missing";
        if (m_claims.empty())
            return;

        const std::vector<RowVerdict> verdicts = judgeRows();
        for (const RowVerdict verdict : verdicts)
            counts.add(verdict);
        reportRows(verdicts);
        for (const Claim& claim : m_claims)
            reportField(claim, inspection);
        inspection.proof = counts;
        if (m_rule.compare && m_report.columnOf(m_rule.compare->status))
            inspection.checks << "proof.status";
        keepVerdicts(inspection.index, m_report.table(), verdicts);
    }

private:
    static constexpr RowNumber kRowsWorthAThread = 20'000;

    /// A column whose values are to be proven.
    struct Claim {
        QString name;
        QString input; ///< Where the policy or the key says which has them.
        Testimony testimony;
        bool hasEvidence = true;
    };

    bool isOurs(const Claim& claim) const { return m_rule.compare && claim.name == m_rule.compare->ours; }
    bool isTheirs(const Claim& claim) const { return m_rule.compare && claim.name == m_rule.compare->theirs; }
    bool isInOwnInput(const Claim& claim) const { return m_own && m_own->names.contains(claim.input); }

    void planClaims()
    {
        const auto add = [this](const QString& name, Question question) {
            const ColumnRule* column = m_rule.column(name);
            QString input = question.isOwed && m_own ? m_own->keyed.input : QString();
            if (column && !column->fromColumn().isEmpty())
                std::tie(input, question.pinned) = std::pair(column->fromInput(), column->fromColumn());
            question.column = *m_report.columnOf(name);
            question.hints += ' ' + name.toStdString();
            m_claims.push_back({name, input, {m_report, question}});
        };
        const Question ours{.isOwed = true, .contradiction = RowVerdict::OursDiffers};
        if (m_rule.compare) {
            add(m_rule.compare->ours, ours);
            // Our field says what kind of value theirs is, and cannot be theirs too.
            const Question& first = m_claims.front().testimony.question();
            const QString field
                = !first.pinned.isEmpty() || !m_own
                      ? first.pinned
                      : chooseFields({m_own->keyed}, m_report, m_fetched.citations(), first).fields.value(0);
            const bool sharesInput = m_own
                                     && (m_rule.inputs.size() == static_cast<size_t>(m_own->names.size()))
                                     && !m_report.citingColumn() && m_fetched.isEmpty();
            add(m_rule.compare->theirs, {.pinned = m_rule.compare->sourceField,
                                         .hints = field.toStdString(),
                                         .excluded = sharesInput ? field : QString(),
                                         .mayBeAbsent = sharesInput});
            if (sharesInput && m_claims.back().input.isEmpty())
                m_claims.back().input = m_own->keyed.input;
        }
        for (const ColumnRule& column : m_rule.columns) {
            if (m_rule.bindsToRow(column) && std::ranges::count(m_claims, column.name, &Claim::name) == 0)
                add(column.name, ours);
        }
    }

    void hearInput(Claim& claim)
    {
        const InputGuard* input = m_inputs.named(claim.input);
        claim.hasEvidence = input != nullptr;
        if (isInOwnInput(claim))
            claim.testimony.hear({m_own->keyed}, m_fetched.citations(), m_sent);
        else if (input)
            claim.testimony.hear(m_inputs.tablesOf(*input), m_fetched.citations(), m_sent);
    }

    void hearOurSide()
    {
        for (Claim& claim : m_claims) {
            if (!isTheirs(claim))
                hearInput(claim);
        }
    }

    /// A row that cites an address is held to that. One that cites none is held to the other inputs, or with
    /// none of those and no column for addresses, to all that was fetched.
    void hearTheirSide()
    {
        const auto claim
            = std::ranges::find_if(m_claims, [this](const Claim& each) { return isTheirs(each); });
        if (claim == m_claims.end())
            return;
        if (!claim->input.isEmpty()) {
            hearInput(*claim);
            return;
        }
        KeyedTables tables;
        claim->hasEvidence = false;
        const bool hasUncited = std::ranges::count(m_fetched.citations(), FetchedSources::kNone) > 0;
        for (const InputGuard& input : m_rule.inputs) {
            if (!hasUncited || !m_own || m_own->names.contains(input.input))
                continue;
            claim->hasEvidence = true;
            for (KeyedTable& keyed : m_inputs.tablesOf(input))
                tables.emplace_back(std::move(keyed)).citation
                    = m_report.citingColumn() ? std::optional(FetchedSources::kNone) : std::nullopt;
        }
        std::vector<quint32> cited;
        for (quint32 citation = claim->hasEvidence || m_report.citingColumn() ? 1 : 0;
             citation < m_fetched.citationCount(); ++citation)
            cited.push_back(citation);
        claim->hasEvidence = claim->hasEvidence || (!m_report.citingColumn() && !m_fetched.isEmpty());

        KeyedTables unseen;
        std::ranges::move(m_fetched.tablesAt(cited, unseen), std::back_inserter(tables));
        claim->testimony.hear(tables, m_fetched.citations(), m_sent);
        claim->testimony.hear(unseen, m_fetched.citations(), m_sent);
    }

    RowVerdict verdictOn(const Claim& claim, RowNumber row, Status status) const
    {
        using enum RowVerdict;
        const RowVerdict heard = isTheirs(claim)
                                     ? claim.testimony.verdictBeside(m_claims.front().testimony, row)
                                     : claim.testimony.verdictOf(row);
        const bool isBlank = m_report.rows().cell(row, claim.testimony.question().column).empty();
        const quint32 citation
            = isTheirs(claim) && claim.input.isEmpty() ? m_fetched.citations()[row] : FetchedSources::kNone;
        if (citation != FetchedSources::kNone && !m_fetched.wasRead(citation))
            return SourceFailed;
        if (!isBlank)
            return heard == NotListed && citation == FetchedSources::kNone && !claim.hasEvidence ? NoSource
                                                                                                 : heard;

        const bool saysAbsent = status == (isOurs(claim) ? Status::OnlyTheirs : Status::OnlyOurs);
        if (claim.testimony.omitsAValue(row)
            && (!m_rule.compare || saysAbsent || (!isOurs(claim) && !isTheirs(claim))))
            return saysAbsent ? claim.testimony.question().contradiction : NoValue;
        // Only of an input is it known that all of it was read.
        if (saysAbsent && heard == NotListed && claim.hasEvidence && citation == FetchedSources::kNone
            && isInOwnInput(claim))
            return Proven;
        return isOurs(claim) || isTheirs(claim) ? NoValue : Proven;
    }

    std::vector<RowVerdict> judgeRows() const
    {
        std::vector<RowVerdict> verdicts = largeVector(m_report.size(), RowVerdict::Proven);
        const auto statusColumn = m_rule.compare ? m_report.columnOf(m_rule.compare->status) : std::nullopt;
        const Tolerance tolerance(m_rule.compare ? m_rule.compare->tolerance : QString());
        const Currency usual = m_rule.compare ? m_claims[1].testimony.usualCurrency() : Currency();
        inHalves(verdicts.size(), [&](size_t begin, size_t end) {
            StatusReader statuses;
            const size_t ourColumn = m_claims.front().testimony.question().column;
            const size_t theirColumn = m_claims.at(m_rule.compare ? 1 : 0).testimony.question().column;
            AmountColumn ours = m_report.amountsOf(ourColumn);
            AmountColumn theirs = m_report.amountsOf(theirColumn);
            for (auto row = static_cast<RowNumber>(begin); row < end; ++row) {
                const Status status
                    = statusColumn ? statuses.read(m_report.rows().cell(row, *statusColumn)) : Status::Other;
                RowVerdict& verdict = verdicts[row];
                for (const Claim& claim : m_claims)
                    verdict = std::max(verdict, verdictOn(claim, row, status));
                if (!m_rule.compare)
                    continue;
                const Currency own = m_claims[0].testimony.currencyOf(row);
                if ((own.isStated() ? own : usual).differsFrom(m_claims[1].testimony.currencyOf(row)))
                    verdict = std::max(verdict, RowVerdict::OtherCurrency);
                if (rulesOut(status, {m_report.rows().cell(row, ourColumn), ours.at(row)},
                             {m_report.rows().cell(row, theirColumn), theirs.at(row)}, tolerance))
                    verdict = std::max(verdict, RowVerdict::WrongStatus);
            }
        });
        return verdicts;
    }

    bool isConfidential(const Claim& claim) const
    {
        return std::ranges::any_of(m_rule.inputs, [&](const InputGuard& input) {
            return std::ranges::any_of(claim.testimony.choice().fields, [&](const QString& field) {
                return input.confidential.contains(field);
            });
        });
    }

    Finding describeContradiction(RowNumber row, RowVerdict verdict) const
    {
        const auto claim = std::ranges::find_if(m_claims, [&](const Claim& each) {
            return each.testimony.question().contradiction == verdict
                   && (each.testimony.verdictOf(row) == verdict || each.testimony.omitsAValue(row));
        });
        const size_t column = claim->testimony.question().column;
        QString excerpt = m_report.describeKey(row) + ": " + toQString(m_report.rows().cell(row, column));
        if (const QString said = claim->testimony.saidOf(row); !said.isEmpty() && !isConfidential(*claim))
            excerpt += ", and not " + said;
        return m_report.placeOf(row, column)
            .saying(
                QString("\"%1\" is not what %2 gives for this key.")
                    .arg(claim->name, claim->input.isEmpty() ? "its source" : "the input " + claim->input),
                excerpt);
    }

    void reportRows(const std::vector<RowVerdict>& verdicts) const
    {
        constexpr qsizetype kMostKeysNamed = 8;
        struct Shortfall {
            qint64 count = 0;
            RowNumber first = 0;
            QStringList keys;
        };
        std::map<std::pair<RowVerdict, bool>, Shortfall> unproven; // And whether the source qualifies them.
        for (RowNumber row = 0; row < verdicts.size(); ++row) {
            if (const RowVerdict verdict = verdicts[row]; verdict == RowVerdict::WrongStatus) {
                m_findings.add("proof.status", [&] {
                    return m_report.placeOf(row, m_report.columnOf(m_rule.compare->status))
                        .saying("This row's own values rule out its status.", m_report.describeKey(row));
                });
            } else if (isContradiction(verdict)) {
                m_findings.add("proof.contradicted", [&] { return describeContradiction(row, verdict); });
            } else if (verdict != RowVerdict::Proven) {
                const bool isQualified = verdict == RowVerdict::Ambiguous && m_rule.compare
                                         && m_claims[1].testimony.isQualified(m_claims[0].testimony, row);
                Shortfall& rows
                    = unproven.try_emplace({verdict, isQualified}, Shortfall{.first = row}).first->second;
                if (++rows.count <= kMostKeysNamed)
                    rows.keys << m_report.describeKey(row);
            }
        }
        for (const auto& [cause, rows] : unproven) {
            const QString message
                = describeUnproven(rows.count, cause.first)
                  + (cause.second ? " The source gives the amount under another label, unit or basis "
                                    "than a plain price has."
                                  : "");
            m_findings.add(
                "proof.unproven",
                [&] { return m_report.placeOf(rows.first).saying(message, rows.keys.join(", ")); },
                Severity::Warning);
        }
    }

    void reportField(const Claim& claim, Inspection& inspection) const
    {
        const FieldChoice& choice = claim.testimony.choice();
        if (choice.fields.isEmpty())
            return;
        inspection.provenFields.push_back({claim.name,
                                           isInOwnInput(claim) && !isTheirs(claim) ? claim.input : QString(),
                                           choice.fields, choice.rivals});
        QString message = QString("\"%1\" is held to %2 in %3.")
                              .arg(claim.name, listOfFields(choice.fields),
                                   claim.input.isEmpty() ? "its source" : "the input " + claim.input);
        if (!choice.rivals.isEmpty())
            message
                += QString(" %1 could be meant instead, and the policy pins none with %2.")
                       .arg(listOfFields(choice.rivals), isTheirs(claim) ? "compare.source_field" : "from");

        m_findings.add(
            "proof.field", [&] { return Finding{.message = message}; },
            choice.rivals.isEmpty() ? Severity::Info : Severity::Warning);
    }

    qint64 reportMissing() const
    {
        constexpr qsizetype kMostKeysNamed = 8;
        if (!m_own || !m_own->mustBeCovered || std::ranges::count(m_own->keyed.claimants, kNoRow) == 0)
            return 0;
        const KeyedTable& keyed = m_own->keyed;
        const RowStore& rows = keyed.table->rows;
        const KeyIndex distinct({&rows, keyed.keyColumns}, Matching::Case);
        const InputGuard& input = *m_inputs.named(keyed.input);
        const QString valueField
            = m_claims.empty() ? QString() : m_claims.front().testimony.choice().fields.value(0);
        AsideRule asides(*keyed.table, keyed.keyColumns.front(),
                         fieldNamed(*keyed.table, valueField).value_or(keyed.table->columns.size() - 1));
        const bool mayQuote = std::ranges::none_of(keyed.keyColumns, [&](size_t column) {
            return input.confidential.contains(keyed.table->columns[column].name);
        });
        qint64 count = 0;
        QStringList keys;
        for (RowNumber record = 0; record < rows.size(); ++record) {
            const std::string_view key = trimmed(rows.cell(record, keyed.keyColumns.front()));
            if (keyed.claimants[record] != kNoRow || !distinct.isFirstOfItsKey(record) || key.empty()
                || asides.whatIs(record))
                continue;
            if (++count <= kMostKeysNamed && mayQuote)
                keys << toQString(key);
        }
        if (count > 0)
            m_findings.add("proof.missing", [&] {
                return Finding().saying(
                    QString("The input %1 has %2 with no row here.").arg(input.input, counted(count, "key")),
                    keys.join(", "));
            });
        return count;
    }

    const Report& m_report;
    const ContentRule& m_rule;
    InputSources m_inputs;
    FetchedSources m_fetched;
    Echoes m_sent;
    FindingList& m_findings;
    std::optional<OwnInput> m_own;
    std::deque<Claim> m_claims;
};

} // namespace

void proveReport(const Source& file, const ContentRule& rule, const std::vector<Source>& inputs,
                 const Recording& recording, Inspection& inspection, FindingList& findings)
{
    const bool hasKeyFromInput = std::ranges::any_of(rule.identifyingColumns(), [&](const QString& name) {
        return rule.column(name) && !rule.column(name)->fromColumn().isEmpty();
    });
    if (!hasKeyFromInput && !claimsValues(rule))
        return;
    const auto report = Report::read(file, inspection, mainTableOf(inspection.tables), rule);
    if (!report || !*report) {
        if (!report || (rule.compare && !findings.has("schema.columns")))
            findings.add(
                "proof.unproven",
                [&] {
                    return Finding{.where = kWholeFile,
                                   .message
                                   = "No row could be proven. "
                                     + (report ? QString("It lacks the columns that the policy compares.")
                                               : report.error().message)};
                },
                Severity::Warning);
        return;
    }
    const auto scope = findings.withinTable(inspection, (*report)->table());
    ReportProof(**report, rule, inputs, recording, findings).run(inspection);
}

} // namespace countersign
