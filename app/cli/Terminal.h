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

} // namespace countersign::cli
