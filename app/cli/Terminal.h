#pragma once

#include "keyring/KeyStore.h"

#include <cstdio>

namespace countersign::cli {

/// Writes a line. Control characters are spelled out, so that no untrusted text can drive the terminal.
void printLine(std::FILE* stream, const QString& text);
/// Progress goes to standard error, and leaves standard output to the result.
void say(const QString& text);

/// Rewrites one line of a terminal, and prints nothing anywhere else. Empty text clears it.
void showProgress(const QString& text);

/// All of standard input but a last line break, or one line typed unseen.
QByteArray readSecret(const QString& question);
Result<QString> askPassphrase(const QString& person, KeyStore::Purpose purpose);
/// Succeeds only if a person at a terminal types "yes".
Result<> confirm(const QString& question, const QString& withoutTerminal);

/// Untrusted text, with a bar before each line so that none can pass for the command line's own. On a
/// terminal, long lines are broken here, since one that the terminal wrapped would go on with no bar.
QString barred(const QString& text);

} // namespace countersign::cli
