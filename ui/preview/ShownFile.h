#pragma once

#include "operations/RemoteFile.h"

#include <QHash>

#include <any>
#include <memory>
#include <mutex>

namespace countersign::ui {

/// What was fetched of one file before anyone looked at it. Any thread may use it.
class KeptAnswers {
public:
    /// From now on nothing is added, and each answer is given once.
    void handOver();

    template <class Answer, class Fetch>
    Result<Answer> answer(const QByteArray& question, const Fetch& fetch)
    {
        if (std::any kept = take(question); kept.has_value())
            return std::any_cast<Answer>(std::move(kept));
        Result<Answer> fetched = fetch();
        if (fetched)
            keep(question, *fetched);
        return fetched;
    }

private:
    std::any take(const QByteArray& question);
    void keep(const QByteArray& question, std::any answer);

    std::mutex m_mutex;
    QHash<QByteArray, std::any> m_answers;
    bool m_isHandedOver = false;
};

/// A file whose first page may have been read ahead. Its bytes never change, so neither do the answers.
struct ShownFile : RemoteFile {
    std::shared_ptr<KeptAnswers> kept;

    Result<Page> rows(Client& client, const PageRequest& wanted) const;
    Result<Lines> lines(Client& client, const PageRequest& wanted) const;
    Result<Picture> picture(Client& client, const PictureRequest& wanted) const;
    Result<QueryResult> queryTable(Client& client, const QueryRequest& wanted) const;
};

} // namespace countersign::ui
