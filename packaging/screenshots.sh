#!/bin/bash
# Takes the manual's pictures again, from the window tests of a release build.
set -euo pipefail
cd "$(dirname "$0")/.."

SCREENSHOTS=$(mktemp -d)
export SCREENSHOTS
trap 'rm -r "$SCREENSHOTS"' EXIT

# The picture's name in the manual, its name in the test, and the test.
while read -r picture taken suite test; do
    tests/support/desktop.sh build/release/bin/ui-tests "$suite" "$test" </dev/null
    cp "$SCREENSHOTS/$taken-light.png" "docs/$picture.png"
done <<END
review discrepancies AnalystDayTest aRowsEvidenceIsOneKeyAway
session timeline-call TimelineTest aReviewerFollowsAnOpenSessionAndSendsItsFileWhereItWasMeantToGo
evidence evidence AnalystDayTest aRowsEvidenceIsOneKeyAway
quarantine reveal PreviewTest theDemosWorkbookIsRevealedCleanedApprovedAndDelivered
editor editor AdminDayTest aPolicyForANewKindOfReportIsWrittenTriedAppliedAndUsed
people people AdminDayTest peopleAgentsSecretsAndTenantsAreManaged
END
