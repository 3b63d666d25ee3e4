#include "state/incidents.h"

#include "state/migrations.h"
#include "state/stored_time.h"

namespace millrace::state {
namespace {

class SqlIncidents final : public IncidentStore {
 public:
  explicit SqlIncidents(std::unique_ptr<Database> database) : database_(std::move(database)) {}

  void update(const std::string& subject, const std::function<std::vector<Letter>(Watch&)>& change) override {
    database_->transaction([&] {
      const Watch before = read(subject);
      Watch after = before;
      for (const Letter& letter : change(after)) queue(letter);
      if (after != before) write(subject, after);
    });
  }

  void forget_subjects_except(const std::set<std::string>& kept) override {
    std::vector<std::string> gone;
    database_->query("SELECT subject FROM watches", {}, [&](const Row& row) {
      if (!kept.contains(row.text(0))) gone.push_back(row.text(0));
    });
    for (const std::string& subject : gone) database_->transaction([&] { erase(subject); });
  }

  std::vector<Letter> first_letters() override {
    std::vector<Letter> letters;
    database_->query(
        "SELECT channel, id, document, queued_at, attempts, due_at FROM outbox "
        "WHERE (channel, sequence) IN (SELECT channel, min(sequence) FROM outbox GROUP BY channel) ORDER BY channel",
        {}, [&](const Row& row) {
          letters.push_back({row.text(0), row.text(1), row.text(2), instant_at(row, 3),
                             static_cast<int>(row.integer(4)), instant_at(row, 5)});
        });
    return letters;
  }

  bool claim(const Letter& letter, Instant next_due) override {
    return database_->execute(
               "UPDATE outbox SET attempts = attempts + 1, due_at = ?4 WHERE channel = ?1 AND id = ?2 AND attempts = "
               "?3",
               {letter.channel, letter.id, letter.attempts, stored(next_due)}) == 1;
  }

  void remove(const Letter& letter) override {
    database_->execute("DELETE FROM outbox WHERE channel = ?1 AND id = ?2", {letter.channel, letter.id});
  }

  std::int64_t trim(const std::string& channel, Instant oldest, int count) override {
    return database_->execute(
        "DELETE FROM outbox WHERE channel = ?1 "
        "AND (queued_at < ?2 OR sequence <= (SELECT max(sequence) FROM outbox WHERE channel = ?1) - ?3)",
        {channel, stored(oldest), count});
  }

 private:
  Watch read(const std::string& subject) {
    Watch watch;
    database_->query("SELECT fresh_at, schedule FROM watches WHERE subject = ?1", {subject}, [&](const Row& row) {
      if (!row.is_null(0)) watch.fresh_at = instant_at(row, 0);
      watch.schedule = row.text(1);
    });
    database_->query("SELECT incident FROM incidents WHERE subject = ?1", {subject},
                     [&](const Row& row) { watch.incidents.insert(row.text(0)); });
    return watch;
  }

  void erase(const std::string& subject) {
    database_->execute("DELETE FROM watches WHERE subject = ?1", {subject});
    database_->execute("DELETE FROM incidents WHERE subject = ?1", {subject});
  }

  void write(const std::string& subject, const Watch& watch) {
    erase(subject);
    database_->execute("INSERT INTO watches (subject, fresh_at, schedule) VALUES (?1, ?2, ?3)",
                       {subject, watch.fresh_at ? Parameter(stored(*watch.fresh_at)) : Parameter(), watch.schedule});
    for (const std::string& incident : watch.incidents) {
      database_->execute("INSERT INTO incidents (subject, incident) VALUES (?1, ?2)", {subject, incident});
    }
  }

  void queue(const Letter& letter) {
    database_->execute(
        "INSERT INTO outbox (channel, sequence, id, document, queued_at, attempts, due_at) "
        "SELECT ?1, coalesce(max(sequence), 0) + 1, ?2, ?3, ?4, 0, ?4 FROM outbox WHERE channel = ?1",
        {letter.channel, letter.id, letter.document, stored(letter.queued_at)});
  }

  std::unique_ptr<Database> database_;
};

}  // namespace

std::unique_ptr<IncidentStore> open_incidents(const std::filesystem::path& folder) {
  return std::make_unique<SqlIncidents>(open_state(folder));
}

}  // namespace millrace::state
