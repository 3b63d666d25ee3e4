#pragma once

#include <optional>
#include <set>
#include <string>

#include "base/diagnostic.h"
#include "destinations/bigquery/api.h"
#include "destinations/bigquery/table.h"

namespace millrace::bigquery {

// The destination's dataset and the tables in it.
class Dataset {
 public:
  // Looks it up. `location` may be empty; throws Error(definition) if the dataset is somewhere else.
  Dataset(Api& api, std::string location);

  [[nodiscard]] bool exists() const { return resource_.has_value(); }
  void create_if_missing();
  [[nodiscard]] const std::string& location() const { return location_; }
  [[nodiscard]] Diagnostics caveats() const;
  // It keeps its expiry when the dataset's default is cleared, so `caveats` goes on to name it.
  void note_expiring(const std::string& table) { expiring_.insert(table); }

  [[nodiscard]] Json reference() const;
  [[nodiscard]] Json reference(const std::string& table) const;
  // For SQL.
  [[nodiscard]] std::string path_of(const std::string& table) const;

  std::optional<Table> find(const std::string& table);
  // Throws Error(storage) if it is not there.
  Table get(const std::string& table);
  // Unset if the name is taken, which an earlier try of this very call may have done.
  std::optional<Table> create(const std::string& table, Json resource);
  // Unset if the table has changed since it had that etag, which an earlier try of this very call may have done.
  std::optional<Table> patch(const std::string& table, const Json& changes, const std::string& etag);
  // Takes away the expiry that it inherited, unless the project allows none without, and gives it as it then is.
  Table make_lasting(const std::string& name, Table view);
  void drop(const std::string& table);

 private:
  void look_up();
  [[nodiscard]] std::string url_of(const std::string& table) const;

  Api& api_;
  std::string location_;
  std::optional<Json> resource_;
  std::set<std::string> expiring_;
};

}  // namespace millrace::bigquery
