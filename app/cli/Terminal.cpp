#include "Terminal.h"

#include "base/Limits.h"
#include "base/Text.h"

#include <QScopeGuard>

#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include <cwchar>
#include <iostream>

namespace countersign::cli {
namespace {

QString prompt(const QString& question)
{
    std::fputs(qUtf8Printable(visibleLines(question)), stderr);
    std::string line; // A QTextStream would read ahead, and lose the rest of what was pasted.
    std::getline(std::cin, line);
    return QString::fromStdString(line);
}

QString promptUnseen(const QString& question)
{
    termios before = {};
    ::tcgetattr(STDIN_FILENO, &before);
    termios quiet = before;
    quiet.c_lflag = (quiet.c_lflag & ~tcflag_t{ECHO}) | ECHONL;
    ::tcsetattr(STDIN_FILENO, TCSANOW, &quiet);
    const auto restore = qScopeGuard([&] { ::tcsetattr(STDIN_FILENO, TCSANOW, &before); });
    return prompt(question);
}

} // namespace

void printLine(std::FILE* stream, const QString& text)
{
    const QByteArray bytes = visibleLines(text.endsWith('\n') ? text : text + '\n').toUtf8();
    std::fwrite(bytes.constData(), 1, static_cast<size_t>(bytes.size()), stream);
    std::fflush(stream);
}

void say(const QString& text)
{
    printLine(stderr, text);
}

void showProgress(const QString& text)
{
    if (::isatty(STDERR_FILENO))
        std::fprintf(stderr, "\r\x1B[K%s", qUtf8Printable(visible(text)));
}

QByteArray readSecret(const QString& question)
{
    if (::isatty(STDIN_FILENO))
        return promptUnseen(question).toUtf8();
    QByteArray value(kMaxSecretBytes + 3, '\0'); // Enough to show that it is too long.
    value.truncate(
        static_cast<qsizetype>(std::fread(value.data(), 1, static_cast<size_t>(value.size()), stdin)));
    return value.chopped(value.endsWith("\r\n") ? 2 : value.endsWith('\n') ? 1 : 0);
}

Result<QString> askPassphrase(const QString& person, KeyStore::Purpose purpose)
{
    if (!::isatty(STDIN_FILENO))
        return fail(ErrorCode::KeyUnavailable,
                    QString("The key of %1 needs a passphrase, and there is no terminal to ask at. Set "
                            "COUNTERSIGN_PASSPHRASE_FILE.")
                        .arg(person));
    if (purpose == KeyStore::Purpose::Unlock)
        return promptUnseen(QString("Passphrase of %1: ").arg(person));
    QString chosen = promptUnseen(QString("Choose a passphrase for %1: ").arg(person));
    if (promptUnseen("And again: ") != chosen)
        return fail(ErrorCode::Usage, "The two passphrases differ.");
    return chosen;
}

Result<> confirm(const QString& question, const QString& withoutTerminal)
{
    if (!::isatty(STDIN_FILENO))
        return fail(ErrorCode::Usage, withoutTerminal);
    if (prompt(question + "\nType yes to sign: ").trimmed().toLower() != "yes")
        return fail(ErrorCode::Cancelled, "Nothing was signed.");
    return {};
}

QString barred(const QString& text)
{
    const QString bar = "│ ";
    winsize window = {};
    const bool isTerminal = ::ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0
                            || ::ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0;
    const qsizetype room = isTerminal && window.ws_col > 0
                               ? std::max<qsizetype>(window.ws_col - bar.size(), 8)
                               : text.size() * 16;
    constexpr int kTabColumns = 8;
    QStringList lines;
    for (const QString& line : visibleLines(text.endsWith('\n') ? text.chopped(1) : text).split('\n')) {
        lines << bar;
        qsizetype used = 0;
        for (const char32_t c : line.toUcs4()) {
            const int known = ::wcwidth(static_cast<wchar_t>(c));
            const int width = c == U'\t' ? kTabColumns : known < 0 ? 2 : known;
            if (used + width > room) {
                lines << bar;
                used = 0;
            }
            used += width;
            lines.back() += QChar::fromUcs4(c);
        }
    }
    return text.isEmpty() ? QString() : lines.join('\n');
}

} // namespace countersign::cli
