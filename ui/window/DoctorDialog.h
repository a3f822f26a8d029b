#pragma once

#include "platform/Home.h"
#include "widgets/Paragraph.h"

#include <QDialog>
#include <QProcess>
#include <QProgressBar>
#include <QPushButton>

namespace countersign::ui {

class Paragraph;

/// Runs `countersign doctor`, since the console itself starts no cell, and shows what that finds.
class DoctorDialog : public QDialog {
public:
    /// `home` is that of the executor in use.
    DoctorDialog(Home own, Home home, QWidget* parent);
    ~DoctorDialog() override;

private:
    void examine();
    void report();

    Home m_own;
    Home m_home;
    Paragraph* m_summary;
    QWidget* m_checks;
    QProgressBar* m_progress;
    QPushButton* m_again;
    QProcess m_doctor;
};

} // namespace countersign::ui
