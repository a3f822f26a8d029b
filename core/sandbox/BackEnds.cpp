#include "sandbox/BackEnds.h"

#include "sandbox/Cluster.h"
#include "sandbox/Gvisor.h"
#include "sandbox/LocalCell.h"
#include "sandbox/Microvm.h"

#include <QFileInfo>

namespace countersign {

Result<CellSite> siteFor(const Home& home, const std::shared_ptr<Cluster>& cluster, Isolation isolation,
                         const QString& image)
{
    CellSite site{isolation, {}, cluster};
    if (const QString name = image.isEmpty() && cluster ? cluster->settings().image : image; !name.isEmpty())
        site.image = TRY(CellImage::named(home, name).map_error([](const Error& error) {
            return Error{ErrorCode::TaskNotPermitted, error.message};
        }));
    return checkAvailable(site).map([&] { return site; });
}

Result<> checkAvailable(const CellSite& site)
{
    if (site.isRemote() && !site.image)
        return fail(ErrorCode::TaskNotPermitted,
                    "The policy asks for a virtual machine and names no execution.image, so nothing was run. "
                    "Make one with: countersign image build NAME");
    if (site.image && !QFileInfo(site.root()).isDir())
        return fail(ErrorCode::TaskNotPermitted, "This task's cell image has been removed.");
    if (site.cluster)
        return site.cluster->checkOffers(site.isolation);
    if (!QFileInfo(kBubblewrapPath).isExecutable())
        return fail(ErrorCode::CellUnavailable,
                    "Cells need bubblewrap. Install it with: sudo apt install bubblewrap");
    if (site.isolation == Isolation::Gvisor && !QFileInfo(kRunscPath).isExecutable())
        return fail(ErrorCode::TaskNotPermitted, "The policy asks for gVisor, which this machine lacks, so "
                                                 "nothing was run. Install it with: sudo apt install runsc");
    return site.isMachine() ? checkMachinesCanRun(site.isolation) : Result<>();
}

Result<std::unique_ptr<Cell>> startCell(const CellSpec& spec, const std::stop_token& stop)
{
    TRY(checkAvailable(spec.site));
    if (spec.site.cluster)
        return spec.site.cluster->start(spec, stop);
    if (spec.site.isMachine())
        return startMachine(spec, stop);
    return startLocalCell(spec, stop);
}

} // namespace countersign
