#include "state/pass_store.h"

#include "base/keywords.h"
#include "state/migrations.h"
#include "state/stored_time.h"

namespace millrace::state {
namespace {

std::string word(KeywordEnum auto value) {
  return std::string(name_of(value));
}

class SqlPassStore final : public PassStore {
 public:
  explicit SqlPassStore(const std::filesystem::path& folder) : database_(open_state(folder)) {}

  std::optional<std::string> password_hash() override { return database_->query_text("SELECT hash FROM passwords"); }

  void set_password_hash(const std::optional<std::string>& hash) override {
    database_->transaction([&] {
      database_->execute("DELETE FROM passes WHERE kind <> 'token'");
      database_->execute("DELETE FROM passwords");
      if (hash) database_->execute("INSERT INTO passwords VALUES ('admin', ?1)", {*hash});
    });
  }

  void add(const Pass& pass, const std::string& secret_hash) override {
    database_->transaction([&] {
      database_->execute("DELETE FROM passes WHERE expires_at <= ?1", {stored(pass.created_at)});
      database_->execute("INSERT INTO passes VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)",
                         {pass.id, word(pass.kind), pass.name, word(pass.role), stored(pass.created_at),
                          pass.expires_at ? Parameter(stored(*pass.expires_at)) : Parameter(), secret_hash});
    });
  }

  std::optional<Pass> find(Pass::Kind kind, const std::string& secret_hash) override {
    const auto found = select(kind, "AND secret_hash = ?2", {word(kind), secret_hash});
    return found.empty() ? std::nullopt : std::optional(found.front());
  }

  std::vector<Pass> list(Pass::Kind kind) override { return select(kind, "ORDER BY created_at, id", {word(kind)}); }

  bool remove(Pass::Kind kind, const std::string& id) override {
    return database_->execute("DELETE FROM passes WHERE kind = ?1 AND id = ?2", {word(kind), id}) > 0;
  }

 private:
  std::vector<Pass> select(Pass::Kind kind, const std::string& clause, Parameters parameters) {
    std::vector<Pass> passes;
    database_->query(
        "SELECT id, name, role, created_at, expires_at FROM passes WHERE kind = ?1 " + clause, parameters,
        [&](const Row& row) {
          passes.push_back({row.text(0), kind, row.text(1), parse_keyword<Role>(row.text(2)).value(),
                            instant_at(row, 3), row.is_null(4) ? std::nullopt : std::optional(instant_at(row, 4))});
        });
    return passes;
  }

  std::unique_ptr<Database> database_;
};

}  // namespace

std::unique_ptr<PassStore> open_pass_store(const std::filesystem::path& folder) {
  return std::make_unique<SqlPassStore>(folder);
}

}  // namespace millrace::state
