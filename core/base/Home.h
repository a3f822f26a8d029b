#pragma once

#include <QString>

namespace countersign {

/// The folder that holds one installation's store, socket and key files.
class Home {
public:
    explicit Home(const QString& path);

    /// `COUNTERSIGN_HOME`, or the default under the user's state folder.
    static Home fromEnvironment();

    const QString& path() const { return m_path; }
    QString file(const QString& name) const { return m_path + '/' + name; }

private:
    QString m_path;
};

/// Another of Countersign's programs. They are installed side by side, and never looked up on PATH.
QString siblingProgram(const QString& name);

} // namespace countersign
