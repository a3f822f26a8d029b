#pragma once

#include "executor/calls/LiveTask.h"
#include "executor/calls/PortalForms.h"
#include "gateway/ResponseKind.h"

#include <QSet>

namespace countersign {

/// One attempt's requests. Each answer is stored whole before a cell has any of it, and a download is
/// inspected too. The calls are slow, and safe on any thread.
class WebCalls {
public:
    WebCalls(LiveTask& live, const std::stop_token& stop);

    /// Returns the step, once it has been recorded.
    StepRecord fetch(const Frame& call, UserAgent userAgent, const Answer& answer);
    struct Fetched {
        std::shared_ptr<const File> content;
        QString contentType;
        bool isDownload = false;
        QJsonArray headers; ///< Each as its name and its value.
    };

    /// Gets an address for an inspector, which may read even what would be withheld from code.
    Result<Fetched> fetchForInspector(const QString& address);

    /// The visible values of a workbook that this attempt has fetched, withheld or not.
    void values(const Frame& call, const Answer& answer);
    /// Stores and inspects a download, and notes that in its step. Fails unless code may have it.
    Result<> screen(StepRecord& step, Blobs::Draft& content);

private:
    Result<CallResult> exchange(const WebRequest& request, UserAgent userAgent, StepRecord& step,
                                std::shared_ptr<Blobs::Draft>& snapshot);
    /// Unless it fails, it sees to the step and the answer.
    Result<> hold(const PortalForm& form, const WebRequest& request, const StepRecord& step,
                  const Answer& answer);
    void refuseBackground(const Frame& call, const Answer& answer);
    std::optional<StepRecord> downloadAt(const QString& address) const;
    Result<CallResult> readValues(const StepRecord& download);

    LiveTask& m_live;
    std::stop_token m_stop;
    Gateway m_gateway;
    std::mutex m_inspecting; ///< One at a time, or a page could start a cell for each of its links.
    mutable std::mutex m_mutex;
    QHash<QString, QString> m_redirects;
    QHash<QString, StepRecord> m_downloads;
    QSet<QString> m_backgroundSites;
};

} // namespace countersign
