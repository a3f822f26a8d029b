#pragma once

#include "demo/DemoServer.h"
#include "operations/Review.h"
#include "operations/Tasks.h"

#include <QDir>
#include <QTemporaryDir>

namespace countersign {

/// A disposable installation with a person for each role, an agent, some policies, a database, and a
/// supplier's site on loopback. It is all removed with this object.
class Demo {
public:
    static constexpr const char* kAnalyst = "analyst";
    static constexpr const char* kOrdersPolicy = "orders";
    enum class Care : std::uint8_t { Careful, Careless };

    Demo() = default;
    ~Demo();
    Q_DISABLE_COPY_MOVE(Demo)

    /// Also points this process's environment, and so its children's, at the demo's home and passphrase.
    Result<> setUp();
    /// Has the agent check our prices on that site. The answer is the task, with its artifacts checked.
    Result<TaskView> runComparison(Care care) const;

    /// Has it sum up confidential costs in a workbook, which keeps them in hidden columns and a hidden sheet.
    Result<TaskView> runSummary() const;

    /// Has it make a set of three files: notes that link to a table and show a chart.
    Result<TaskView> runSpendPack() const;

    /// Starts our own office's servers, and has it write a mail, a ticket, a call of a tool and a list of new
    /// products for them. The answer is those four as they wait, with the analyst's change set for the list.
    Result<std::vector<ArtifactId>> runFollowUp();

    /// The agent's task, however it ended.
    Result<TaskView> runToItsEnd(const TaskRequest& request) const;
    Result<Client> logIn(const QString& person) const;

    QString catalogueUrl() const { return "http://" + m_supplier.address() + "/catalogue/"; }
    Home home() const { return Home(file("home")); }
    QString file(const QString& name) const { return m_folder.filePath(name); }

private:
    QString policyText(const QString& starter) const;
    QString filledIn(const QString& resource) const;
    Result<TaskView> run(const TaskRequest& request) const;

    QTemporaryDir m_folder{QDir::tempPath() + "/countersign-demo-XXXXXX"};
    Identity m_owner;
    Identity m_agent;
    DemoServer m_supplier;
    DemoServer m_office;
};

/// The file that one of the demo's tasks made.
Result<Review> reviewMadeBy(Client& client, const TaskView& task);

} // namespace countersign
