#include "inspect/table/Citations.h"

#include "base/Url.h"
#include "findings/Rules.h"

namespace countersign {

Citations Citations::among(const std::vector<Source>& inputs)
{
    Citations citations;
    const auto list = std::ranges::find(inputs, provenance::kAsked, &Source::name);
    if (list == inputs.end())
        return citations;
    for (const QByteArray& line : list->readAll(kMaxHeldBytes).value_or(QByteArray()).split('\n'))
        citations.m_standings[line.mid(1)] = line.startsWith('+') ? Standing::Fetched : Standing::Failed;
    return citations;
}

Citations::Standing Citations::standingOf(std::string_view address) const
{
    const QByteArray written = QByteArrayView(address).toByteArray();
    if (const auto found = m_standings.constFind(written); found != m_standings.cend())
        return *found;
    const auto url = Url::parse(QString::fromUtf8(written));
    return url ? m_standings.value(url->text().toUtf8(), Standing::NeverAsked) : Standing::NeverAsked;
}

} // namespace countersign
