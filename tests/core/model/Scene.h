#pragma once

#include "Model.h"
#include "support/Mounts.h"
#include "support/Receivers.h"

namespace countersign::test {

/// The real things that a walk acts on: an executor with a clock that moves, its disk, and its receivers.
class Scene {
public:
    static constexpr const char* kPlain = "plain";
    static constexpr const char* kPrices = "prices"; ///< Its reports are proven.
    static constexpr const char* kPayroll = "payroll"; ///< Its tasks are rehearsed.
    /// The gateway adds it to requests for /shop/echo.
    static constexpr const char* kSecret = "plum-orchard-lantern";
    /// The first of the payroll's `kStaff`.
    static constexpr const char* kSalary = "51234.67";
    static constexpr int kStaff = 7;

    /// A small disk takes `enterOwnMounts`.
    explicit Scene(bool hasSmallDisk);

    /// A path that always has room.
    QString outside(const QString& name) const { return QDir(m_outside.path()).canonicalPath() + '/' + name; }
    Result<TaskId> start(const QString& policy, const QString& code, const QString& title = {}) const;
    /// Each version lets tasks fetch from one folder of the site that no earlier one did.
    Result<> applyPolicy(const QString& policy, int approvals);
    QString newestFolder() const { return QString("/new-%1/").arg(m_version); }

    /// Dated by the executor's clock.
    QByteArray signedBy(const QString& person, Statement statement) const;
    Result<> change(const QString& person, Action action, const QString& tenant,
                    const QByteArray& document) const;
    /// For signatures. The executor's clock is set apart, since it may be turned back.
    void setTime(std::chrono::minutes ahead) { m_ahead = ahead; }

    /// What an effect's receiver has been sent. Each is the content of one file, or those of a set's.
    QList<QByteArrayList> receivedBy(const QString& effect) const;

    const Receivers& to() const { return m_to; }
    const Installation& site() const { return m_site; }
    /// Null unless it is a small one.
    const SmallDisk* disk() const { return m_disk.get(); }

private:
    QString sectionsOf(const QString& policy, const QString& approvals) const;

    // In this order, so that only the installation lies on the small disk.
    Receivers m_to;
    QTemporaryDir m_outside;
    std::unique_ptr<SmallDisk> m_disk;
    Installation m_site;
    std::chrono::minutes m_ahead{};
    int m_version = 0;
};

} // namespace countersign::test
