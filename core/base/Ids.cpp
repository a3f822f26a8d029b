#include "base/Ids.h"

#include "base/Text.h"
#include "base/Tr.h"

#include <QRandomGenerator>
#include <QRegularExpression>

namespace countersign {

QString newId(const QString& prefix)
{
    const QString digits = QString::number(QRandomGenerator::system()->generate64(), 16);
    return prefix + '-' + digits.rightJustified(16, '0');
}

Result<> checkName(const QString& name, const QString& kind)
{
    static const QRegularExpression form(R"(\A[A-Za-z0-9][A-Za-z0-9._@-]{0,63}\z)");
    if (form.match(name).hasMatch())
        return {};
    return fail(ErrorCode::Usage,
                Tr::tr("\"%1\" cannot name %2. Use up to 64 letters, digits, dots, dashes and underscores, "
                       "starting with a letter or digit.")
                    .arg(name.left(80), kind));
}

bool isPlainFileName(const QString& name)
{
    constexpr qsizetype kMaxNameBytes = 200; // Leaves room for a suffix within the usual 255.
    return !name.isEmpty() && name.toUtf8().size() <= kMaxNameBytes && !name.startsWith('.')
           && !name.contains('/') && !name.contains('\\') && !name.contains(QChar::ReplacementCharacter)
           && visible(name) == name;
}

} // namespace countersign
