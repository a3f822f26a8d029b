#include "inspect/table/Citations.h"

#include "address/Url.h"
#include "findings/Rules.h"

namespace countersign {

Citations Citations::among(const std::vector<Source>& inputs)
{
    Citations citations;
    const auto list = std::ranges::find(inputs, provenance::kAsked, &Source::name);
    if (list == inputs.end())
        return citations;
    for (const QByteArray& line : list->readAll(kMaxHeldBytes).value_or(QByteArray()).split('\n')) {
        const Standing standing = line.startsWith('+') ? Standing::Fetched : Standing::Failed;
        citations.m_standings[line.mid(1)] = standing;
        citations.m_unescaped[QByteArray::fromPercentEncoding(line.mid(1))] = standing;
    }
    return citations;
}

Citations::Standing Citations::standingOf(std::string_view address) const
{
    const QByteArray written = QByteArrayView(address).toByteArray();
    if (const auto found = m_standings.constFind(written); found != m_standings.cend())
        return *found;
    const auto url = Url::parse(QString::fromUtf8(written));
    if (!url)
        return Standing::NeverAsked;
    const QByteArray text = url->text().toUtf8();
    return m_standings.value(text,
                             m_unescaped.value(QByteArray::fromPercentEncoding(text), Standing::NeverAsked));
}

} // namespace countersign
