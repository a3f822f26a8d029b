#include "api/Names.h"

#include "base/Text.h"
#include "base/Tr.h"

#include <QRegularExpression>

#include <algorithm>

namespace countersign {
namespace {

constexpr qsizetype kMaxDisplayNameChars = 64;

bool mixesAlphabets(const QString& word)
{
    const auto isUsed = [&](QChar::Script script) {
        return std::ranges::find(word, script, [](QChar letter) { return letter.script(); }) != word.end();
    };
    return std::ranges::count_if(std::array{QChar::Script_Latin, QChar::Script_Greek, QChar::Script_Cyrillic,
                                            QChar::Script_Armenian, QChar::Script_Cherokee,
                                            QChar::Script_Coptic, QChar::Script_Lisu},
                                 isUsed)
           > 1;
}

} // namespace

Result<QString> parseDisplayName(const QString& text)
{
    static const QRegularExpression form(R"(\A(?!.*\p{M}{5})[\p{L}\p{Nd}][\p{L}\p{M}\p{Nd} .,'’·・-]*\z)");
    QString name = text.normalized(QString::NormalizationForm_KC).simplified();
    if (name.isEmpty())
        return name;
    if (name.size() > kMaxDisplayNameChars || visible(name) != name || !form.match(name).hasMatch())
        return fail(
            ErrorCode::Usage,
            Tr::tr("\"%1\" cannot be a display name. Use up to 64 letters, digits, spaces, dots, commas, "
                   "dashes and apostrophes.")
                .arg(visible(name.left(80))));
    if (std::ranges::any_of(name.split(' '), mixesAlphabets))
        return fail(
            ErrorCode::Usage,
            Tr::tr("\"%1\" mixes alphabets within a word, so it could pass for another name.").arg(name));
    return name;
}

QString likenessOf(const QString& name)
{
    // Each letter stands before the Latin one that it looks like. Case can change that, so it comes first.
    static const QString twins
        = QString("АaВbЕeЅsІlЈjКkМmНhОoРpСcТtУyХxӀlԚqԜwвbмmнhтtаaеeѕsіlјjкkоoрpсcуyхxһhԁdԛqԝwӏl")
          + "ΑaΒbΕeΖzΗhΙlΚkΜmΝnΟoΡpΤtΥyΧxβbεeζzηhμmτtαaιlκkνvοoρpυuχx"
          + "ılɩlɪlǀlłlŁlɑaɡgøoØođdĐdᴀaʙbᴄcᴅdᴇeɢgʜhᴊjᴋkʟlᴍmɴnᴏoᴘpʀrꜱsᴛtᴜuᴠvᴡwʏyᴢz0o1lIlil";
    QString likeness;
    for (const char32_t letter : name.normalized(QString::NormalizationForm_KD).toUcs4()) {
        const bool isAccent = letter >= 0x300 && letter < 0x370;
        const bool isApostrophe = letter >= 0x2B9 && letter < 0x300;
        if (isAccent || isApostrophe || (!QChar::isLetterOrNumber(letter) && !QChar::isMark(letter)))
            continue;
        const QString text = QString::fromUcs4(&letter, 1);
        const qsizetype at = twins.indexOf(text);
        likeness += at >= 0 && at % 2 == 0 ? twins.mid(at + 1, 1) : text.toCaseFolded();
    }
    return likeness.replace("rn", "m").replace("vv", "w");
}

} // namespace countersign
