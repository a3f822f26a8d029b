#pragma once

#include "support/Installation.h"
#include "support/Service.h"

namespace countersign::test {

/// A real web server on loopback, which ends with this object. In any folder it has the files that are put on
/// it, and these pages: echo, redirect?to=URL, login, account, silence, and lines?mebibytes=N&type=TYPE.
/// ENDING/in takes a file, which it then has under its SHA-256. ENDING is a status, hangup or silent.
/// act takes anything, and answers in the manner that `behave` has set.
class Website : public Service {
public:
    static constexpr const char* kPassword = "tr0ub4dor&3 \"é\"";
    static constexpr const char* kSession = "7f3a9c1e5b2d48e6a0c4";

    explicit Website(const QString& scheme = "http");

    QString url(const QString& path) const { return m_scheme + "://" + pair() + path; }
    /// The PEM file of the test authority that certified it, if it speaks https.
    QString authority() const { return file("authority.pem"); }

    void put(const QString& name, const QByteArray& content) const;
    /// It sends these bytes as they stand, and hangs up.
    void putRaw(const QString& name, const QByteArray& answer) const { put(name + ".raw", answer); }

    void behave(Manner manner) const { set("manner", nameOf(manner).toLatin1()); }

    /// Each request so far, with its line, headers and body.
    QJsonArray heard() const;
    /// Their methods and paths.
    QStringList lines() const;

    /// A policy that allows the browser, and any GET under /shop/. In the parts, SITE stands for the origin.
    PolicyParts policy(PolicyParts parts = {}, const QString& network = {}) const;
    /// Python in which SITE is the origin, `shop` that folder's address, and `get(url)` a status and a text.
    QString script(const QString& code) const;

private:
    QString m_scheme;
};

/// What a task printed, with its standard error and the limit that ended it, if any.
QString printedBy(const QJsonObject& task);

/// A task's steps as a reviewer sees them.
std::vector<QJsonObject> stepsOf(const Installation& site, const QString& task);
/// The same, each as "kind state last-part-of-target", and joined by commas.
QString timelineOf(const Installation& site, const QJsonObject& task);

} // namespace countersign::test
