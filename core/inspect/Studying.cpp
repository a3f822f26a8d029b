#include "inspect/Studying.h"

#include "base/Json.h"

namespace countersign {
namespace {

Result<QueriedFile> queriedFileOf(const Source& source, const QJsonObject& subject)
{
    const ShownFile file = TRY(ShownFile::within(source, fromJsonArray<qint64>(subject["path"])));
    return QueriedFile{file, subject.contains("tables") ? Inspection::fromJson(subject) : file.outline(),
                       subject["table"].toInteger()};
}

} // namespace

Result<Frame> Studying::rows(const Frame& request, const std::vector<Source>& sources)
{
    const QJsonObject& asked = request.header;
    const auto open = [&]() -> Result<std::unique_ptr<RowPager>> {
        ShownFile file = TRY(ShownFile::within(sources.at(0), fromJsonArray<qint64>(asked["path"])));
        return std::make_unique<RowPager>(std::move(file), asked["index"].toObject());
    };
    RowPager* pager = TRY(m_pager.about({asked["files"], asked["path"], asked["index"].toObject()}, open));
    return pager->rows(PageRequest::fromJson(asked)).map([](const Page& page) {
        return Frame{page.toJson()};
    });
}

Result<Frame> Studying::query(const Frame& request, const std::vector<Source>& sources)
{
    const QJsonObject& asked = request.header;
    const auto load = [&]() -> Result<std::unique_ptr<QueriedTable>> {
        const QueriedFile subject = TRY(queriedFileOf(sources.at(0), asked["subjects"][0].toObject()));
        std::optional<QueriedFile> earlier;
        if (sources.size() > 1)
            earlier = TRY(queriedFileOf(sources[1], asked["subjects"][1].toObject()));
        const auto plan = TRY(decode<QueryPlan>(asked["plan"]));
        return std::make_unique<QueriedTable>(TRY(QueriedTable::of(subject, earlier, plan)));
    };
    QueriedTable* table = TRY(m_queried.about({asked["files"], asked["subjects"], asked["plan"]}, load));
    return Frame{table->answer(QueryRequest::fromJson(asked)).toJson()};
}

Result<Frame> Studying::explain(const Frame& request, const std::vector<Source>& sources, InspectorHost& host)
{
    const QJsonObject& asked = request.header;
    const PageRequest row = PageRequest::fromJson(asked);
    const auto load = [&]() -> Result<std::unique_ptr<RowExplainer>> {
        ContentRule rule = TRY(decode<ContentRule>(asked["rule"]));
        return RowExplainer::of(sources.at(0), Inspection::fromJson(asked["outline"].toObject()), row.table,
                                std::move(rule), {sources.begin() + 1, sources.end()}, host.recording());
    };
    RowExplainer* explainer = TRY(m_explainer.about({asked["files"], asked["rule"], row.table}, load));
    return Frame{encodeObject(explainer->explain(row.first))};
}

} // namespace countersign
