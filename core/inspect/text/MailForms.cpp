#include "inspect/text/MailForms.h"

#include "findings/MediaTypes.h"
#include "inspect/text/Markup.h"
#include "inspect/text/ParsedPage.h"

#include <QRegularExpression>

namespace countersign {
namespace {

/// A number keeps its separators, and a word the bracket by which a plain form marks a picture.
QStringList wordsOfMail(const QString& text)
{
    static const QRegularExpression word(R"(\[?[\pL\pN]++(?:(?<=\d)[.,]\d++)*+|[\p{Sc}%])");
    QStringList words;
    for (auto found = word.globalMatch(text); found.hasNext();)
        words << found.next().captured();
    return words;
}

/// The words of a body, in the order in which they are read.
class ShownWording {
public:
    struct Run {
        QStringList words;
        /// What a plain form may spell out at this place: an address, a picture, or an item's number.
        bool isOptional = false;
    };

    void addText(const QString& text) { m_text += text; }

    void addNode(const GumboNode& node)
    {
        static constexpr std::array kUnread{GUMBO_TAG_TITLE, GUMBO_TAG_STYLE, GUMBO_TAG_SCRIPT,
                                            GUMBO_TAG_TEMPLATE};
        static constexpr std::array kWithinWords{
            GUMBO_TAG_A,    GUMBO_TAG_B,    GUMBO_TAG_I,   GUMBO_TAG_U,   GUMBO_TAG_EM, GUMBO_TAG_STRONG,
            GUMBO_TAG_SPAN, GUMBO_TAG_FONT, GUMBO_TAG_SUP, GUMBO_TAG_SUB, GUMBO_TAG_WBR};
        if (!isElementNode(node)) {
            if (node.type != GUMBO_NODE_COMMENT)
                addText(node.v.text.text);
            return;
        }
        const GumboElement& element = node.v.element;
        if (std::ranges::count(kUnread, element.tag) > 0)
            return;
        const QString gap = std::ranges::count(kWithinWords, element.tag) > 0 ? "" : " ";
        const auto valueOf = [&](const char* name) {
            const GumboAttribute* attribute = gumbo_get_attribute(&element.attributes, name);
            return attribute ? QString(attribute->value) : QString();
        };
        addText(gap);
        if (element.tag == GUMBO_TAG_IMG) {
            for (const QString& mark :
                 QStringList{"image: " + valueOf("alt"), valueOf("alt"), valueOf("src")})
                allow('[' + mark);
        }
        int items = 0;
        for (const GumboNode* child : itemsOf<GumboNode>(element.children)) {
            if (element.tag == GUMBO_TAG_OL && isElementNode(*child))
                allow(QString::number(++items));
            addNode(*child);
        }
        if (const QString address = valueOf("href"); element.tag == GUMBO_TAG_A && address.contains(':'))
            allow(address);
        addText(gap);
    }

    std::vector<Run> take()
    {
        endRun();
        return std::move(m_runs);
    }

private:
    void endRun() { m_runs.push_back({wordsOfMail(std::exchange(m_text, {}))}); }

    void allow(const QString& text)
    {
        endRun();
        m_runs.push_back({wordsOfMail(text), true});
    }

    QString m_text;
    std::vector<Run> m_runs;
};

QString firstDifference(const QStringList& plain, const std::vector<ShownWording::Run>& runs)
{
    constexpr qsizetype kWordsBefore = 2;
    constexpr qsizetype kWordsQuoted = 9;
    constexpr qsizetype kCharsQuoted = 52; // Both fit in one excerpt.
    QStringList shown;
    qsizetype inPlain = 0;
    qsizetype inShown = 0;
    for (const ShownWording::Run& run : runs) {
        qsizetype same = 0;
        while (same < run.words.size()
               && run.words[same].compare(plain.value(inPlain + same), Qt::CaseInsensitive) == 0)
            ++same;
        if (inShown == shown.size() && (!run.isOptional || same == run.words.size())) {
            inPlain += same;
            inShown += run.isOptional ? 0 : same;
        }
        if (!run.isOptional)
            shown += run.words;
    }
    if (inPlain == plain.size() && inShown == shown.size())
        return {};
    const auto around = [&](const QStringList& words, qsizetype at) {
        return words.mid(std::max<qsizetype>(at - kWordsBefore, 0), kWordsQuoted)
            .join(' ')
            .left(kCharsQuoted);
    };
    return QString("plain: %1; shown: %2").arg(around(plain, inPlain), around(shown, inShown));
}

} // namespace

Result<QString> differenceOfForms(const Mail& mail, int choice)
{
    QString plain;
    ShownWording shown;
    for (const Mail::Part& part : mail.parts) {
        if (part.choice != choice || !part.isText())
            continue;
        const bool isShown = part.role == Mail::Part::Role::Body;
        if (isShown && part.mediaType == kHtml)
            shown.addNode(*TRY(parsePage(viewOf(part.bytes)))->root);
        else if (isShown)
            shown.addText(' ' + QString::fromUtf8(part.bytes));
        else if (part.mediaType != kHtml)
            plain += ' ' + QString::fromUtf8(part.bytes);
    }
    return firstDifference(wordsOfMail(plain), shown.take());
}

} // namespace countersign
