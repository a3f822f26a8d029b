#include "Command.h"

#include <algorithm>
#include <array>
#include <string_view>

namespace countersign::cli {
namespace {

struct Audience {
    const char* heading;
    const char* commands; ///< First words, in the order in which a newcomer needs them.
};

constexpr std::array kAudiences{
    Audience{"Getting started", "demo init join sample doctor"},
    Audience{"For everyone", "overview search show inspect status executor security-key audit receipt verify "
                             "completion manual"},
    Audience{"For agents, and people who ask for work",
             "run submit compare task returned request mcp agentcore"},
    Audience{"For analysts", "queue rows evidence changes mark marks approve return reject revoke relay "
                             "deliveries retry reconcile propose reverse"},
    Audience{"For security staff", "quarantine clean redact release delete hold unhold check pause pauses"},
    Audience{"For administrators", "policy person agent secret destination connector resume"},
    Audience{"For whoever runs the installation",
             "team tenant backup restore recovery health image clock stop"}};

} // namespace

Commands allCommands()
{
    Commands all;
    for (const auto group :
         {demoCommands,     setupCommands,       doctorCommands,  imageCommands,     statusCommands,
          overviewCommands, teamCommands,        taskCommands,    timelineCommands,  compareCommands,
          inspectCommands,  reviewCommands,      rowCommands,     markCommands,      approvalCommands,
          deliveryCommands, controlCommands,     backupCommands,  policyCommands,    draftCommands,
          peopleCommands,   securityKeyCommands, agentCommands,   connectorCommands, secretCommands,
          searchCommands,   auditCommands,       requestCommands, tenantCommands,    referenceCommands})
        std::ranges::move(group(), std::back_inserter(all));

    // One that no audience lists is left at the end, under a heading that CommandLineTest refuses.
    auto unplaced = all.begin();
    for (const Audience& audience : kAudiences) {
        for (const QByteArray& word : QByteArray(audience.commands).split(' ')) {
            const auto rest = std::stable_partition(unplaced, all.end(), [&](const Command& command) {
                const std::string_view path = command.path;
                return path.substr(0, path.find(' ')) == word.constData();
            });
            for (; unplaced != rest; ++unplaced)
                unplaced->audience = audience.heading;
        }
    }
    return all;
}

} // namespace countersign::cli
