#include "app/search.h"

#include <algorithm>

#include "app/lookup.h"

namespace millrace::app {
namespace {

template <typename Entry>
std::vector<Entry> search(std::vector<Entry> entries, const Words& words, const auto& text_of) {
  for (const auto& word : words) {
    const ValueTest has_word = compile_condition({.op = FilterOp::contains, .values = {word}}, FieldType::string);
    std::erase_if(entries, [&](const Entry& entry) { return !has_word(std::string_view(text_of(entry))); });
  }
  return entries;
}

}  // namespace

std::vector<Account> search_accounts(std::vector<Account> accounts, const Words& words) {
  return search(std::move(accounts), words, [](const Account& account) { return account.id + " " + account.name; });
}

std::vector<Field> search_fields(const Platform& platform, const std::string& report, const Words& words) {
  std::vector<Field> fields = platform.info().fields;
  if (!report.empty()) {
    const std::string& id = look_up("report", platform.info().reports, to_lower(report), &Report::id).id;
    std::erase_if(fields, [&](const Field& field) { return !std::ranges::contains(field.reports, id); });
  }
  return search(std::move(fields), words, [](const Field& field) { return field.id + " " + field.description; });
}

std::vector<Preset> search_presets(const Platform& platform, const Words& words) {
  return search(platform.info().presets, words,
                [](const Preset& preset) { return preset.name + " " + preset.description; });
}

}  // namespace millrace::app
