#pragma once

#include "common/RecordView.h"
#include "common/Screen.h"

namespace countersign::ui {

class Facts;
class TextView;

/// Tasks that are running or have run, with their code and what they printed.
class TasksScreen : public Screen {
public:
    explicit TasksScreen(Link& link);

private:
    void fetchPolicies();
    void fetchCurrent();
    void display(const QJsonObject& task);
    void newTask();
    void stopTask();

    Link& m_link;
    RecordView* m_list;
    Facts* m_facts;
    TextView* m_printed;
    TextView* m_code;
    Command* m_new;
    Command* m_stop;
    std::vector<QJsonObject> m_policies;
    std::stop_source m_job;
};

} // namespace countersign::ui
