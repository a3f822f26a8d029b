#include "Command.h"
#include "Format.h"
#include "sandbox/CellImage.h"

namespace countersign::cli {
namespace {

Result<Home> homeOfImages(const Invocation& call)
{
    if (call.home().remote())
        return fail(
            ErrorCode::Usage,
            "A team's images are kept on its executor's machine. Run this there, as the executor's user.");
    return call.home();
}

Result<Outcome> runImageBuild(const Invocation& call)
{
    const ImageFacts image = TRY(buildImage(TRY(homeOfImages(call)), call.value("NAME"),
                                            call.values("PACKAGE"), call.value("--mirror")));
    return Outcome{
        encode(image),
        QString("Built %1, with the digest %2.\nA policy uses it with: image = \"%1\", under [execution].")
            .arg(image.name, image.digest.hex())};
}

Result<Outcome> runImageList(const Invocation& call)
{
    return listOutcome(imagesIn(TRY(homeOfImages(call))),
                       "There are no images. Make one with: countersign image build NAME", &ImageFacts::name,
                       &ImageFacts::digest, &ImageFacts::built, &ImageFacts::packages);
}

Result<Outcome> runImageRemove(const Invocation& call)
{
    TRY(removeImage(TRY(homeOfImages(call)), call.value("NAME")));
    return Outcome{QJsonObject{{"name", call.value("NAME")}}, QString("Removed %1.").arg(call.value("NAME"))};
}

} // namespace

Commands imageCommands()
{
    return {
        {"image", "Sets of Debian packages that cells can have, in place of this machine's"},
        {"image build",
         "Make one, or make it afresh. It always has Python, pandas, openpyxl and requests",
         {kNameArgument,
          {"PACKAGE", Option::Repeated, "More packages, such as python3-scipy or chromium"},
          {"--mirror", Option::Optional, "In place of Debian's own", "URL"}},
         runImageBuild},
        {"image list", "List them", {}, runImageList},
        {"image remove", "Delete one, and what earlier builds have left", {kNameArgument}, runImageRemove}};
}

} // namespace countersign::cli
