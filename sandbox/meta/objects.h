#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/dates.h"

// What the sandbox's world is made of. Ids are digits: an account's is written without `act_`.
namespace millrace::sandbox::meta {

struct Account {
  std::string id;
  std::string name;  // "Account ID" if empty.
  std::string timezone = "UTC";
  std::string currency = "USD";
  int status = 1;  // Meta's `account_status`: 1 is active, 2 disabled, 101 closed.
};

struct Campaign {
  std::string id;
  std::string name;               // "Campaign ID" if empty.
  std::string status = "ACTIVE";  // Or PAUSED, ARCHIVED, DELETED. Its ad sets and ads inherit it as Meta's do.
  std::string objective = "OUTCOME_SALES";
  // In the minor units that Meta sends.
  std::optional<std::int64_t> daily_budget;
  std::optional<std::int64_t> lifetime_budget;
};

struct Ad {
  std::string id;
  std::string campaign_id;
  std::string name;  // "Ad ID" if empty.
  std::string status = "ACTIVE";
  // The ad set is made when first named. If empty, the campaign's default one: "9" followed by the campaign's id.
  std::string adset_id;
};

// What one ad did on one day. Cents are hundredths of the major unit, in every currency.
struct Figures {
  std::int64_t spend_cents = 0;
  std::int64_t impressions = 0;
  std::int64_t clicks = 0;
  std::int64_t purchases = 0;
  std::int64_t purchase_value_cents = 0;
  std::int64_t leads = 0;

  bool operator==(const Figures&) const = default;
};

struct TruthRow {
  std::string account_id;
  std::string campaign_id;
  std::string campaign_name;
  std::string adset_id;
  std::string adset_name;
  std::string ad_id;
  std::string ad_name;
  std::string ad_status;  // The effective one.
  Day day;
  Figures figures;

  bool operator==(const TruthRow&) const = default;
};

// What a user does in the login dialog.
enum class Consent : std::uint8_t { agrees, declines, withholds_ads };

}  // namespace millrace::sandbox::meta
