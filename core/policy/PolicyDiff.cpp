#include "policy/PolicyDiff.h"

#include "base/Units.h"
#include "findings/PlainNames.h"
#include "policy/RuleWords.h"

#include <QRegularExpression>
#include <QSet>

#include <algorithm>

namespace countersign {

namespace {

using enum Direction;

template <class Rules>
QHash<QString, const typename Rules::value_type*> byName(const Rules& rules)
{
    QHash<QString, const typename Rules::value_type*> found;
    for (const auto& rule : rules)
        found.insert(rule.name, &rule);
    return found;
}

bool isGlob(const QString& file)
{
    return file.contains('*') || file.contains('?') || file.contains('[');
}

/// The first few, or a policy of many rules would be told of in the square of that many words.
QString someOf(const QStringList& names)
{
    constexpr qsizetype kMostNamed = 5;
    const QString first = names.mid(0, kMostNamed).join(", ");
    return names.size() <= kMostNamed
               ? first
               : Tr::tr("%1 and %2 more").arg(first, QString::number(names.size() - kMostNamed));
}

class PolicyDiff {
public:
    PolicyDiff(const Policy& before, const Policy& after)
    {
        comparePurpose(before, after);
        compareGroup(Question::Inputs, before.inputs, after.inputs, &PolicyDiff::compareInput);
        compareExecution(before.execution, after.execution);
        compareIdentity(before, after);
        compareNetwork(before.network, after.network);
        compareGroup(Question::Artifacts, before.artifacts, after.artifacts, &PolicyDiff::compareArtifact);
        for (const Question question : {Question::Effects, Question::Connectors})
            compareGroup(question, effectsUnder(question, before), effectsUnder(question, after),
                         &PolicyDiff::compareEffect);
        m_question = Question::Artifacts;
        compareClaims(before, after);
        m_question = Question::Failures;
        amount(before.retries, after.retries, Tr::tr("The number of retries goes from %1 to %2."));
    }

    std::vector<PolicyChange> shifts;

private:
    static QList<EffectRule> effectsUnder(Question question, const Policy& policy)
    {
        QList<EffectRule> effects = policy.effects;
        effects.removeIf(
            [=](const EffectRule& each) { return each.isConnector() != (question == Question::Connectors); });
        return effects;
    }

    template <class Rule>
    static bool goesWithoutSaying(const Rule& rule)
    {
        if constexpr (std::is_same_v<Rule, ArtifactRule>)
            return rule.isForCalls();
        return false;
    }

    void note(Direction direction, const QString& sentence)
    {
        shifts.push_back({m_question, direction,
                          m_subject.isEmpty() ? sentence : Tr::tr("%1: %2").arg(m_subject, sentence)});
    }

    static QString words(qint64 number) { return QString::number(number); }
    static QString words(Duration duration) { return describeDuration(duration); }
    template <NamedEnum E>
    static QString words(E value)
    {
        return nameOf(value);
    }

    template <class T>
    void amount(T before, T after, const QString& sentence, Direction ifMore = Wider)
    {
        if (before != after)
            note((after > before) == (ifMore == Wider) ? Wider : Narrower,
                 sentence.arg(words(before), words(after)));
    }

    void size(qint64 before, qint64 after, const QString& sentence)
    {
        if (before != after)
            note(after > before ? Wider : Narrower, sentence.arg(describeSize(before), describeSize(after)));
    }

    void permission(bool before, bool after, const QString& ifGiven, const QString& ifTaken)
    {
        if (before != after)
            note(after ? Wider : Narrower, after ? ifGiven : ifTaken);
    }

    /// Two lists of what is allowed.
    void members(const QStringList& before, const QStringList& after, const QString& ifAdded,
                 const QString& ifRemoved)
    {
        const auto beyond = [](QStringList list, const QStringList& other) {
            const QSet<QString> others(other.begin(), other.end());
            list.removeIf([&](const QString& each) { return others.contains(each); });
            return list.join(", ");
        };
        if (const QString added = beyond(after, before); !added.isEmpty())
            note(Wider, ifAdded.arg(added));
        if (const QString removed = beyond(before, after); !removed.isEmpty())
            note(Narrower, ifRemoved.arg(removed));
    }

    /// The same, where an empty list allows everything.
    void restriction(const QStringList& before, const QStringList& after, const QString& ifAdded,
                     const QString& ifRemoved, const QString& everything, const QString& allOthers)
    {
        if (before.isEmpty() == after.isEmpty())
            members(before, after, ifAdded, ifRemoved);
        else
            note(after.isEmpty() ? Wider : Narrower,
                 after.isEmpty() ? ifAdded.arg(everything) : ifRemoved.arg(allOthers.arg(after.join(", "))));
    }

    /// A check that something must pass. Only having one where there was none is surely narrower.
    void check(const QString& before, const QString& after, const QString& sentence)
    {
        const auto orNone = [](const QString& text) { return text.isEmpty() ? Tr::tr("none") : text; };
        if (before != after)
            note(before.isEmpty() ? Narrower : Wider, sentence.arg(orNone(before), orNone(after)));
    }

    template <class Rule>
    void compareGroup(Question question, const QList<Rule>& before, const QList<Rule>& after,
                      void (PolicyDiff::*compare)(const Rule&, const Rule&))
    {
        m_question = question;
        const auto olds = byName(before);
        for (const Rule& rule : after) {
            m_subject = rule.name;
            if (const Rule* old = olds.value(rule.name))
                (this->*compare)(*old, rule);
            else
                noteArrival(rule);
        }
        const auto kept = byName(after);
        for (const Rule& rule : before) {
            m_subject = rule.name;
            if (!kept.contains(rule.name) && !goesWithoutSaying(rule))
                note(Narrower, Tr::tr("It is removed."));
        }
        m_subject.clear();
    }

    template <class Rule>
    void noteArrival(const Rule& rule)
    {
        if (!goesWithoutSaying(rule))
            note(Wider, arrival(rule));
        if constexpr (std::is_same_v<Rule, EffectRule>) {
            EffectRule usual = rule;
            usual.requesterMayApprove = false;
            usual.secret.clear();
            usual.mail.recipients.clear();
            usual.tools = {};
            compareEffect(usual, rule);
        } else if constexpr (std::is_same_v<Rule, ArtifactRule>) {
            ArtifactRule usual = rule;
            usual.requesterMayRelease = false;
            usual.tolerate.clear();
            usual.exceptions.clear();
            compareArtifact(usual, rule);
        }
    }

    static QString arrival(const InputRule& rule)
    {
        return rule.source.isEmpty() ? Tr::tr("Tasks can be given this new input.")
                                     : Tr::tr("Tasks can now read %1.").arg(rule.source);
    }
    static QString arrival(const ArtifactRule& rule)
    {
        return Tr::tr("A file named %1 is now accepted for review.").arg(rule.file);
    }
    static QString arrival(const EffectRule& rule)
    {
        if (rule.isConnector())
            return Tr::tr("Agents can now use tools of %1.").arg(rule.to);
        return Tr::tr("%1 can now be sent to %2.").arg(rule.artifacts.join(", "), placeNamedBy(rule));
    }

    void comparePurpose(const Policy& before, const Policy& after)
    {
        if (before.result != after.result && !before.result.isEmpty())
            note(Neither, Tr::tr("The purpose is now: %1").arg(after.result));
        amount(before.classification, after.classification, Tr::tr("The classification goes from %1 to %2."),
               Narrower);
    }

    void compareInput(const InputRule& before, const InputRule& after)
    {
        const auto aliases = [](const InputRule& rule) {
            QStringList all;
            for (const WantedColumn& column : rule.columns) {
                for (const QString& alias : column.aliases)
                    all.append(Tr::tr("%1 as %2").arg(alias, column.name));
            }
            return all;
        };
        restriction(before.columnNames(), after.columnNames(), Tr::tr("The code now sees %1."),
                    Tr::tr("The code no longer sees %1."), Tr::tr("the whole file"),
                    Tr::tr("anything but %1"));
        members(aliases(before), aliases(after), Tr::tr("It now reads %1."),
                Tr::tr("It no longer reads %1."));
        QStringList stillKept = before.confidential;
        stillKept.removeIf([kept = byName(after.columns)](const QString& name) {
            return !kept.isEmpty() && !kept.contains(name);
        });
        members(after.confidential, stillKept, Tr::tr("Values of %1 may now appear in files."),
                Tr::tr("Values of %1 may not appear in files."));
        amount(before.minGroup, after.minGroup,
               Tr::tr("The fewest rows behind a figure from a confidential column goes from %1 to %2."),
               Narrower);
        if (before.source != after.source)
            note(Wider, after.source.isEmpty() ? Tr::tr("The requester now supplies it.") : arrival(after));
        if (before.folders && after.folders)
            members(*before.folders, *after.folders, Tr::tr("It can now be named by a path in %1."),
                    Tr::tr("It can no longer be named by a path in %1."));
        else
            permission(!before.folders, !after.folders,
                       Tr::tr("It can now be named by a path in any of the tenant's folders."),
                       Tr::tr("It can now be named by a path only in its own folders."));
        if (before.sheet != after.sheet)
            note(Wider, after.sheet.isEmpty()
                            ? Tr::tr("It now reads whichever sheet has its columns.")
                            : Tr::tr("It now reads the sheet %1, even if that is hidden.").arg(after.sheet));
        if (before.examples != after.examples && !after.examples.isEmpty())
            note(Wider, Tr::tr("A rehearsal shows requesters new examples of %1.")
                            .arg(after.examples.keys().join(", ")));
        if (before.sample != after.sample && !after.sample.isEmpty())
            note(Wider, Tr::tr("A rehearsal shows requesters the whole of %1.").arg(after.sample));
        check(before.encoding, after.encoding, Tr::tr("Its encoding goes from %1 to %2."));
        size(before.maxSize, after.maxSize, Tr::tr("Its size limit goes from %1 to %2."));
    }

    void compareExecution(const ExecutionRule& before, const ExecutionRule& after)
    {
        m_question = Question::Execution;
        members(before.tools, after.tools, Tr::tr("Tasks can now use: %1."),
                Tr::tr("Tasks can no longer use: %1."));
        amount(before.shares, after.shares,
               Tr::tr("What goes back to the requester without review goes from %1 to %2."));
        amount(before.isolation, after.isolation, Tr::tr("Isolation goes from %1 to %2."), Narrower);
        members(QStringList{before.image}.filter(QRegularExpression(".")),
                QStringList{after.image}.filter(QRegularExpression(".")),
                Tr::tr("Tasks now run in the image %1."), Tr::tr("Tasks no longer run in the image %1."));
        amount(before.timeout, after.timeout, Tr::tr("The time limit goes from %1 to %2."));
        size(before.memory, after.memory, Tr::tr("The memory limit goes from %1 to %2."));
        size(before.disk, after.disk, Tr::tr("The disk limit goes from %1 to %2."));
        amount(before.processes, after.processes, Tr::tr("The limit on processes goes from %1 to %2."));
    }

    void compareIdentity(const Policy& before, const Policy& after)
    {
        const auto credentials = [](const Policy& policy) {
            QStringList all;
            for (const CredentialRule& each : policy.network.credentials)
                all.append(Tr::tr("%1, as %2, with %3")
                               .arg(each.secret, each.header + each.field, each.rule.text()));
            return all;
        };
        m_question = Question::Identity;
        members(before.requesters, after.requesters, Tr::tr("%1 can now ask for tasks."),
                Tr::tr("%1 can no longer ask for tasks."));
        restriction(before.reviewers, after.reviewers, Tr::tr("Its files can now be seen by %1."),
                    Tr::tr("Its files can no longer be seen by %1."),
                    Tr::tr("every analyst and all security staff"), Tr::tr("anyone but %1"));
        amount(before.expires, after.expires, Tr::tr("A task's life goes from %1 to %2."));
        members(credentials(before), credentials(after), Tr::tr("A secret is now sent: %1."),
                Tr::tr("A secret is no longer sent: %1."));
    }

    void compareNetwork(const NetworkRule& before, const NetworkRule& after)
    {
        const auto beyond = [this](const QList<UrlRule>& rules, const QList<UrlRule>& others,
                                   Direction direction, const QString& sentence) {
            for (const UrlRule& rule : UrlRule::beyond(rules, others))
                note(direction, sentence.arg(rule.text()));
        };
        const auto pairs = [](const NetworkRule& rule) {
            QStringList all;
            for (const PrivatePair& pair : rule.privatePairs)
                all.append(Tr::tr("%1 port %2").arg(pair.address, QString::number(pair.port)));
            return all;
        };
        m_question = Question::Network;
        for (const auto rules : {&NetworkRule::allow, &NetworkRule::queries}) {
            beyond(after.*rules, before.*rules, Wider, Tr::tr("Tasks can now make the requests %1"));
            beyond(before.*rules, after.*rules, Narrower,
                   Tr::tr("Tasks can no longer make all the requests %1"));
        }
        members(pairs(before), pairs(after), Tr::tr("Tasks can now reach the local address %1."),
                Tr::tr("Tasks can no longer reach the local address %1."));
        size(before.maxDownload, after.maxDownload, Tr::tr("The download limit goes from %1 to %2."));
    }

    void compareArtifact(const ArtifactRule& before, const ArtifactRule& after)
    {
        const auto names = [](const ContentRule& content) {
            QStringList all;
            std::ranges::transform(content.columns, std::back_inserter(all), &ColumnRule::name);
            return all;
        };
        const auto compared = [](const ArtifactRule& rule) {
            QJsonObject terms = encodeObject(rule.content.compare);
            terms.remove("source_field");
            return terms;
        };
        const auto blocked = [](const ArtifactRule& rule) {
            QStringList all;
            std::ranges::transform(rule.block, std::back_inserter(all), plainFinding);
            return all;
        };
        check(before.file, after.file, Tr::tr("Its name goes from %1 to %2."));
        check(plainType(before.content.type), plainType(after.content.type),
              Tr::tr("Its required type goes from %1 to %2."));
        check(before.content.key.join(", "), after.content.key.join(", "),
              Tr::tr("Its unique key goes from %1 to %2."));
        size(before.content.maxSize, after.content.maxSize, Tr::tr("Its size limit goes from %1 to %2."));
        amount(before.keep, after.keep, Tr::tr("How long it is kept goes from %1 to %2."));
        restriction(names(before.content), names(after.content), Tr::tr("It may now hold %1."),
                    Tr::tr("It may no longer hold %1."), Tr::tr("any columns"), Tr::tr("anything but %1"));
        members(before.letThrough(), after.letThrough(), Tr::tr("These now only warn: %1."),
                Tr::tr("These are no longer let through: %1."));
        members(blocked(after), blocked(before), Tr::tr("It is no longer quarantined for %1."),
                Tr::tr("It is now quarantined for %1."));
        permission(before.requesterMayRelease, after.requesterMayRelease,
                   Tr::tr("Its requester can now release it from quarantine."),
                   Tr::tr("Its requester can no longer release it."));
        if (before.content.schema != after.content.schema)
            note(before.content.schema.isEmpty() ? Narrower : Wider,
                 after.content.schema.isEmpty()
                     ? Tr::tr("Its fields no longer have to keep to a JSON Schema.")
                     : Tr::tr("Its fields must now keep to a new JSON Schema."));
        permission(orEmpty(before.changes).mayInsert, orEmpty(after.changes).mayInsert,
                   Tr::tr("It can now add records."), Tr::tr("It can no longer add records."));
        if (before.changes != after.changes)
            note(Wider, Tr::tr("It now changes other records, or changes them from other values."));
        check(orEmpty(before.content.compare).sourceField, orEmpty(after.content.compare).sourceField,
              Tr::tr("The field that their values must come from goes from %1 to %2."));
        if (compared(before) != compared(after))
            note(before.content.compare || before.content.statusColumn() != after.content.statusColumn()
                     ? Wider
                     : Narrower,
                 Tr::tr("Its discrepancies are worked out differently, so other rows may pass as matches or "
                        "as unresolved."));
        const auto kept = byName(after.content.columns);
        for (const ColumnRule& column : before.content.columns) {
            if (!column.from.isEmpty() && !kept.contains(column.name))
                note(Wider, Tr::tr("Its rows are no longer held to %1.").arg(column.from));
        }
        const auto olds = byName(before.content.columns);
        for (const ColumnRule& column : after.content.columns) {
            m_subject = Tr::tr("%1, column %2").arg(after.name, column.name);
            if (const ColumnRule* old = olds.value(column.name))
                compareColumn(*old, column);
        }
    }

    /// A file goes to the rule with its exact name, and then to the first glob. So taking a rule away, or
    /// moving it, can hand its files to another.
    void compareClaims(const Policy& before, const Policy& after)
    {
        const auto olds = byName(before.artifacts);
        const auto news = byName(after.artifacts);
        const auto globs = [](const Policy& policy, const auto& among) {
            QStringList names;
            for (const ArtifactRule& rule : policy.artifacts) {
                if (isGlob(rule.file) && among.contains(rule.name) && !rule.isForCalls())
                    names << rule.name;
            }
            return names;
        };
        if (const QStringList now = globs(after, olds), was = globs(before, news);
            now != was && QSet(now.begin(), now.end()) == QSet(was.begin(), was.end()))
            note(Wider, Tr::tr("Files are now matched to these in another order, so some may fall under "
                               "other rules: %1.")
                            .arg(now.join(", ")));

        const QStringList allGlobs = globs(after, news);
        for (const ArtifactRule& old : before.artifacts) {
            if (const ArtifactRule* kept = news.value(old.name);
                old.isForCalls() || (kept && kept->file == old.file))
                continue;
            QStringList heirs;
            if (isGlob(old.file))
                heirs = allGlobs;
            else if (const ArtifactRule* heir = after.ruleForFile(old.file); heir && !heir->isForCalls())
                heirs << heir->name;
            heirs.removeOne(old.name);
            if (!heirs.isEmpty())
                note(Wider,
                     Tr::tr("%1 may now fall under the rules of %2 instead.").arg(old.file, someOf(heirs)));
        }
    }

    void compareColumn(const ColumnRule& before, const ColumnRule& after)
    {
        const auto type = [](const ColumnRule& rule) {
            return rule.type == ValueType::Text ? QString() : nameOf(rule.type);
        };
        check(type(before), type(after), Tr::tr("Its required type goes from %1 to %2."));
        check(before.pattern, after.pattern, Tr::tr("Its pattern goes from %1 to %2."));
        check(before.from, after.from, Tr::tr("Where its values must come from goes from %1 to %2."));
        permission(!before.required, !after.required, Tr::tr("It may now be blank."),
                   Tr::tr("It may no longer be blank."));
        restriction(before.oneOf, after.oneOf, Tr::tr("It may now hold %1."),
                    Tr::tr("It may no longer hold %1."), Tr::tr("any value"), Tr::tr("anything but %1"));
    }

    void compareRequest(const WebTerms& before, const WebTerms& after)
    {
        const auto shape = [](const WebTerms& terms) {
            return std::tie(terms.headers, terms.secretHeader, terms.body, terms.fileField, terms.fields);
        };
        if (shape(before) != shape(after))
            note(Wider, Tr::tr("Its requests now have other headers or fields, or another kind of body."));
        if (before.success != after.success)
            note(Wider, Tr::tr("Other replies now count as success."));
        if (before.verify != after.verify)
            note(Wider, after.verify.isEmpty()
                            ? Tr::tr("Its deliveries are no longer read back.")
                            : Tr::tr("Its deliveries are now read back from %1").arg(after.verify));
    }

    void compareEffect(const EffectRule& before, const EffectRule& after)
    {
        if (before.to != after.to || before.web.method != after.web.method)
            note(Wider, arrival(after));
        if (before.mail.sender != after.mail.sender && !after.mail.sender.isEmpty())
            note(Wider, Tr::tr("Mail is now from %1.").arg(after.mail.sender));
        members(before.mail.recipients, after.mail.recipients, Tr::tr("Mail can now go to %1."),
                Tr::tr("Mail can no longer go to %1."));
        members(before.tools.reads, after.tools.reads, Tr::tr("Calls of %1 now pass with no approval."),
                Tr::tr("Calls of %1 no longer pass with no approval."));
        members(before.tools.writes, after.tools.writes, Tr::tr("Calls of %1 can now be approved."),
                Tr::tr("Calls of %1 are no longer put up for approval."));
        permission(!before.needsPresence, !after.needsPresence,
                   Tr::tr("An approval no longer needs a touch of a security key."),
                   Tr::tr("An approval now needs a touch of a security key."));
        members(before.artifacts, after.artifacts, Tr::tr("It now takes %1."),
                Tr::tr("It no longer takes %1."));
        amount(before.approvals, after.approvals, Tr::tr("The approvals that it needs go from %1 to %2."),
               Narrower);
        restriction(before.approvers, after.approvers, Tr::tr("It can now be approved by %1."),
                    Tr::tr("It can no longer be approved by %1."), Tr::tr("any analyst"),
                    Tr::tr("anyone but %1"));
        permission(before.requesterMayApprove, after.requesterMayApprove,
                   Tr::tr("People can now approve their own requests."),
                   Tr::tr("People can no longer approve their own requests."));
        amount(before.maxValidity, after.maxValidity,
               Tr::tr("An approval's longest life goes from %1 to %2."));
        amount(before.hold, after.hold, Tr::tr("The hold before sending goes from %1 to %2."), Narrower);
        compareRequest(before.web, after.web);
        if (before.secret != after.secret)
            note(after.secret.isEmpty() ? Narrower : Wider,
                 after.secret.isEmpty() ? Tr::tr("It is no longer sent a secret.")
                                        : Tr::tr("It is now sent the secret %1.").arg(after.secret));
        if (before.timeout != after.timeout)
            note(Neither,
                 Tr::tr("Its timeout goes from %1 to %2.").arg(words(before.timeout), words(after.timeout)));
    }

    Question m_question = Question::Purpose;
    QString m_subject;
};

} // namespace

std::vector<PolicyChange> diffPolicies(const Policy& before, const Policy& after)
{
    std::vector<PolicyChange> shifts = PolicyDiff(before, after).shifts;
    std::ranges::stable_sort(shifts, {}, &PolicyChange::direction);
    return shifts;
}

} // namespace countersign
