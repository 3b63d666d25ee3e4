#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace millrace {

inline constexpr std::string_view kAccountIdColumn = "_detrics_account_id";
inline constexpr std::string_view kRowIdColumn = "_detrics_row_id";
inline constexpr std::string_view kSyncIdColumn = "_detrics_sync_id";
inline constexpr std::string_view kSyncedAtColumn = "_detrics_synced_at";
inline constexpr std::string_view kSnapshotDateColumn = "snapshot_date";

// Millrace's own tables in a warehouse start with this.
inline constexpr std::string_view kOwnTablePrefix = "_millrace";
// A snapshot table's view has its name and this.
inline constexpr std::string_view kLatestViewSuffix = "_latest";

inline constexpr std::size_t kLongestName = 128;

// `campaignName` gives `campaign_name`, and `7day_click` gives `_7day_click`. Only ASCII letters and digits are kept,
// so the result may be empty.
std::string snake_case(std::string_view text);

// Lower-case ASCII letters, digits and underscores, not starting with a digit, and no longer than kLongestName.
bool is_valid_name(std::string_view name);

// True for the columns that Millrace fills itself, which no field may take.
bool is_reserved_column(std::string_view name);

}  // namespace millrace
