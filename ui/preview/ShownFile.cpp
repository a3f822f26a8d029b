#include "preview/ShownFile.h"

#include "base/Json.h"

namespace countersign::ui {
namespace {

template <class Answer, class Wanted, class Fetch>
Result<Answer> keptOrFetched(const ShownFile& file, const char* kind, const Wanted& wanted,
                             const Fetch& fetch)
{
    return file.kept ? file.kept->answer<Answer>(kind + compactJson(wanted.toJson()), fetch) : fetch();
}

} // namespace

void KeptAnswers::handOver()
{
    const std::scoped_lock lock(m_mutex);
    m_isHandedOver = true;
}

std::any KeptAnswers::take(const QByteArray& question)
{
    const std::scoped_lock lock(m_mutex);
    return m_isHandedOver ? m_answers.take(question) : std::any();
}

void KeptAnswers::keep(const QByteArray& question, std::any answer)
{
    const std::scoped_lock lock(m_mutex);
    if (!m_isHandedOver)
        m_answers[question] = std::move(answer);
}

Result<Page> ShownFile::rows(Client& client, const PageRequest& wanted) const
{
    return keptOrFetched<Page>(*this, "rows", wanted, [&] { return RemoteFile::rows(client, wanted); });
}

Result<Lines> ShownFile::lines(Client& client, const PageRequest& wanted) const
{
    return keptOrFetched<Lines>(*this, "lines", wanted, [&] { return RemoteFile::lines(client, wanted); });
}

Result<Picture> ShownFile::picture(Client& client, const PictureRequest& wanted) const
{
    return keptOrFetched<Picture>(*this, "picture", wanted,
                                  [&] { return RemoteFile::picture(client, wanted); });
}

Result<QueryResult> ShownFile::queryTable(Client& client, const QueryRequest& wanted) const
{
    return keptOrFetched<QueryResult>(*this, "query", wanted,
                                      [&] { return RemoteFile::queryTable(client, wanted); });
}

} // namespace countersign::ui
