#include "sandbox/ClusterSettings.h"

#include "base/Text.h"
#include "platform/File.h"
#include "policy/Section.h"

#include <QFileInfo>
#include <QRegularExpression>
#include <QStandardPaths>

namespace countersign {
namespace {

Result<ClusterSettings> readClusterSettings(const Home& home)
{
    const Section root
        = Section::parse(decodeSavedText(TRY(readSmallFile(home.file(kClusterFile), 64 * kKiB))));
    root.allowOnly({"kubeconfig", "namespace", "repository", "image", "runtime_classes", "spares", "sessions",
                    "kubectl"});
    for (const char* key : {"kubeconfig", "namespace", "repository", "image"})
        root.require(key);
    const auto textLike = [](const Section& section, const QString& key, const QString& form,
                             const QString& example) {
        QString text = section.text(key);
        if (section.has(key) && !text.contains(QRegularExpression(QRegularExpression::anchoredPattern(form))))
            section.complain(key, QString("must be like \"%1\".").arg(example));
        return text;
    };
    const QString name = "[a-z0-9]([a-z0-9.-]*[a-z0-9])?";
    ClusterSettings settings{
        QStandardPaths::findExecutable(root.has("kubectl") ? root.text("kubectl") : "kubectl"),
        textLike(root, "kubeconfig", "/.+", "/etc/countersign/kubeconfig"),
        textLike(root, "namespace", name, "countersign-cells"),
        textLike(root, "repository", R"([\w.-]+(:\d+)?(/[a-z0-9._-]+)+)",
                 "registry.example/countersign/cell"),
        root.name("image")};
    settings.spares = root.integer("spares", settings.spares, 0, 256);
    settings.sessions = root.integer("sessions", settings.sessions, 1, 16'384);
    const Section classes = root.section("runtime_classes");
    classes.allowOnly({"namespaces", "gvisor", "microvm"});
    for (const QString& key : classes.keys()) {
        if (const auto isolation = fromName<Isolation>(key))
            settings.runtimeClasses[*isolation] = textLike(classes, key, name, "gvisor");
    }
    if (settings.kubectl.isEmpty())
        root.complain("kubectl", "was not found. Install it, or give its full path.");
    if (root.has("kubeconfig")
        && !(QFileInfo(settings.kubeconfig).isFile() && QFileInfo(settings.kubeconfig).isReadable()))
        root.complain("kubeconfig", "is not a file that the executor can read.");
    return refuseIfAny(root.problems()).map([&] { return settings; });
}

} // namespace

Result<std::optional<ClusterSettings>> ClusterSettings::of(const Home& home)
{
    const QFileInfo file(home.file(kClusterFile));
    if (!file.exists() && !file.isSymLink())
        return std::nullopt;
    const auto settings = readClusterSettings(home);
    if (!settings)
        return fail(ErrorCode::InputInvalid,
                    QString("%1 cannot be used.\n%2").arg(file.filePath(), settings.error().message));
    return *settings;
}

} // namespace countersign
