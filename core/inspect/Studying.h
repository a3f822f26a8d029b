#pragma once

#include "inspect/InspectorHost.h"
#include "inspect/RowPager.h"
#include "inspect/proof/RowExplainer.h"
#include "inspect/query/QueriedTable.h"

#include <QJsonArray>

namespace countersign {

/// Answers the requests that keep what they have read, for as long as the next are about the same thing.
class Studying {
public:
    Result<Frame> rows(const Frame& request, const std::vector<Source>& sources);
    Result<Frame> query(const Frame& request, const std::vector<Source>& sources);
    Result<Frame> explain(const Frame& request, const std::vector<Source>& sources, InspectorHost& host);

private:
    template <class T>
    struct Kept {
        QJsonArray topic;
        std::unique_ptr<T> study;

        template <class Make>
        Result<T*> about(const QJsonArray& asked, Make make)
        {
            if (!study || topic != asked) {
                study.reset();
                study = TRY(make());
                topic = asked;
            }
            return study.get();
        }
    };

    Kept<RowPager> m_pager;
    Kept<QueriedTable> m_queried;
    Kept<RowExplainer> m_explainer;
};

} // namespace countersign
