#pragma once

#include <string>

#include "model/platform.h"

namespace millrace::testing {

// An ad platform with a dated report, `stats`, and a list, `campaigns`. It rejects `age` with `country`, has a note
// on `reach`, and adds the field `spend.WINDOW` for each of the `windows` option. Accounts are digits, or `act_` and
// digits.
class MadeUpPlatform final : public Platform {
 public:
  explicit MadeUpPlatform(const std::string& id);

  [[nodiscard]] const PlatformInfo& info() const override { return info_; }
  [[nodiscard]] std::optional<Field> find_field(std::string_view report, std::string_view id) const override;
  [[nodiscard]] std::optional<std::string> canonical_account_id(std::string_view text) const override;
  [[nodiscard]] Query resolve(const TableDefinition& table, std::vector<TableProblem>& problems) const override;
  [[nodiscard]] std::unique_ptr<Source> connect(const Settings& settings, SourceContext context) const override;

 private:
  PlatformInfo info_;
};

}  // namespace millrace::testing
