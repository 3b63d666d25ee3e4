#pragma once

#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "config/reader.h"

namespace millrace {

void PrintTo(const Diagnostic& diagnostic, std::ostream* out);

}  // namespace millrace

// Files here may use the platforms `acme` and `zenith`, the destination types `file` and `cloud`, and the variables
// TOKEN and REGION (which both hold kSecret), LOCAL_URL, ZONE and EMPTY.
namespace millrace::testing {

using Texts = std::vector<std::string>;

inline constexpr auto kSecret = "s3cr3t";

// Uses most of what a file can hold.
extern const std::string kExample;

const config::Context& context();
config::Reading read(std::string_view yaml);

// Fails the test if the file has a mistake.
Definitions valid(std::string_view yaml);

// Fails the test unless there is exactly one diagnostic: an error on `line` that holds these texts.
void expect_mistake(std::string_view yaml, int line, std::string_view cause, std::string_view fix = {});

// A file whose transfer `x` has these keys beside its connection. They are on line 3.
std::string with_transfer(std::string_view keys);

// A file whose table `t` has these keys, on line 3, and these overrides in the transfer `x`, on line 6.
std::string with_table(std::string_view keys, std::string_view overrides = {});

// The table `t` of that file, which must be valid.
TransferTable table_of(std::string_view keys, std::string_view overrides = {});

Texts field_ids(const Query& query);

// All that a reading holds but its lines, for comparing two.
std::string describe(const Definitions& definitions);

}  // namespace millrace::testing
