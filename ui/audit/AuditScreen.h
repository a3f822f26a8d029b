#pragma once

#include "common/RecordView.h"
#include "common/Screen.h"

namespace countersign::ui {

class Facts;

/// The log, newest first, with ways to check it and to take it elsewhere.
class AuditScreen : public Screen {
public:
    explicit AuditScreen(Link& link);

private:
    void showCurrent();
    void verify();
    void chooseExportFile();
    void exportTo(const QString& path);

    Link& m_link;
    RecordView* m_list;
    Facts* m_facts;
    Command* m_verify;
    Command* m_export;
};

} // namespace countersign::ui
