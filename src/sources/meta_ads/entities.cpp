#include "sources/meta_ads/entities.h"

#include <algorithm>
#include <set>
#include <unordered_set>

#include "base/format.h"
#include "sources/kit/row_decoder.h"
#include "sources/meta_ads/catalogue.h"

namespace millrace::meta_ads {
namespace {

// Meta's own list, which is not ISO 4217's: every other currency has hundredths, KWD too.
constexpr std::array<std::string_view, 11> kWholeUnitCurrencies{"CLP", "COP", "CRC", "HUF", "IDR", "ISK",
                                                                "JPY", "KRW", "PYG", "TWD", "VND"};

int shift_to_major_units(const Account& account) {
  if (account.currency.empty()) {
    throw Error(ErrorKind::bad_data,
                formatted("Meta gave no currency for account {}, so its budgets cannot be read", account.id),
                "run again later");
  }
  return std::ranges::contains(kWholeUnitCurrencies, account.currency) ? 0 : -2;
}

kit::Column column_of(const FieldSpec& spec, const Account& account) {
  if (spec.origin == Origin::currency) return {.name = spec.field.id, .absent = account.currency};
  return {.name = spec.field.id, .path = spec.path, .shift = spec.minor_units ? shift_to_major_units(account) : 0};
}

// Archived objects have to be asked for. Asking for deleted ones is an error.
std::vector<std::string> listable_statuses(std::string_view report) {
  report.remove_suffix(1);
  const auto level = parse_keyword<Level>(report);
  if (!level) return {};
  auto statuses = statuses_of(*level);
  std::erase(statuses, "DELETED");
  return statuses;
}

}  // namespace

void read_entities(GraphApi& api, const ReadRequest& request, RowSink& sink) {
  const std::string& report = request.query.report;
  std::set<std::string> fields{"id"};
  std::vector<kit::Column> columns;
  for (const FieldSpec& spec : Catalogue::get().specs_of(request.query)) {
    if (spec.origin == Origin::field) fields.insert(spec.api_name());
    columns.push_back(column_of(spec, request.account));
  }
  http::Pairs parameters{{"fields", join(fields, ",")}};
  if (const auto statuses = listable_statuses(report); !statuses.empty()) {
    parameters.emplace_back("effective_status", kit::to_json(statuses));
  }

  kit::RowDecoder decoder(std::move(columns));
  std::unordered_set<std::string> seen;
  const auto add_new = [&](std::span<const kit::Json> rows) {
    for (const kit::Json row : rows) {
      std::string id = row["id"].text();
      if (id.empty()) throw Error(ErrorKind::bad_data, "Meta listed an object with no id", "run again later");
      if (seen.insert(std::move(id)).second) sink.add_row(decoder.decode(row));
    }
  };
  const std::string path = formatted("act_{}/{}", request.account.id, report == "creatives" ? "adcreatives" : report);
  require(api.read_list({.account = request.account.id, .stop = request.stop, .sink = &sink}, path, parameters,
                        LargePage::shrink, add_new));
}

}  // namespace millrace::meta_ads
