#pragma once

#include "policies/ProbedServer.h"
#include "policy/PolicyText.h"
#include "widgets/WorkDialog.h"

class QComboBox;
class QLineEdit;

namespace countersign::ui {

/// Takes a server's address and its login, and asks it for its tools. A new login is stored as a secret, and
/// is kept only if the server answers.
class ServerDialog : public WorkDialog {
    Q_OBJECT

public:
    /// With no `connector`, it is for one that the policy does not have yet.
    ServerDialog(Link& link, QWidget* parent, const PolicyText& policy, const QString& connector);

signals:
    void answered(const countersign::ui::ProbedServer& server) const;
    /// With no address, the sign-in is over.
    void signInWanted(const QString& address) const;

private:
    /// As they are listed. Each stored secret follows.
    enum Login : std::uint8_t { NoLogin, Token, SignIn, Stored };
    using StoreLogin = std::function<Result<>(Client&, const QString& secret)>;

    Result<Work> work() const override;
    bool canBeCalledOff() const override { return true; }
    Login login() const;
    void offerSecret(const QString& name);
    void showLogin();
    void showSignIn(const QString& address);
    /// Null, unless there is a new one to store.
    Result<StoreLogin> newLogin() const;

    QString m_tenant;
    QStringList m_takenNames;
    QJsonObject m_keys;
    QLineEdit* m_name;
    QLineEdit* m_address;
    QComboBox* m_login;
    QLineEdit* m_token;
    QLineEdit* m_header;
    QLineEdit* m_clientId;
    QLineEdit* m_clientSecret;
    Banner* m_signIn;
    QString m_signInAddress;
};

} // namespace countersign::ui
