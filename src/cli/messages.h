#pragma once

#include <map>
#include <ostream>
#include <string>
#include <vector>

#include "base/diagnostic.h"

namespace millrace::cli {

// "error: SUBJECT: cause", then the fix on a line of its own. Outside text cannot move the cursor or fake a line.
void print_diagnostic(std::ostream& out, const Diagnostic& diagnostic, const std::string& subject = {});
void print_diagnostics(std::ostream& out, const Diagnostics& diagnostics, const std::string& subject = {});

// The same message about many accounts is printed once.
void print_account_diagnostics(std::ostream& out, const std::map<std::string, Diagnostics>& by_account,
                               const std::string& table);

// "account 1", or "accounts 1, 2, 3", or the first few "and 40 more".
std::string describe_accounts(const std::vector<std::string>& ids);

}  // namespace millrace::cli
