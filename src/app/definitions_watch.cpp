#include "app/definitions_watch.h"

#include "base/format.h"
#include "config/reader.h"

namespace millrace::app {

DefinitionsWatch::DefinitionsWatch(std::filesystem::path folder, Services services)
    : folder_(std::move(folder)), services_(std::move(services)) {
  while (take_up(read_contents()) == Change::none) {
  }
  if (workspace_) return;
  const Diagnostic& first = mistakes_.front();
  throw Error(ErrorKind::definition,
              first.line == 0 ? first.message : formatted("{}:{}: {}", kDefinitionsFile, first.line, first.message),
              first.fix);
}

DefinitionsWatch::Contents DefinitionsWatch::read_contents() const {
  const auto path = folder_ / kDefinitionsFile;
  if (std::error_code unreadable; !std::filesystem::is_regular_file(path, unreadable)) return std::nullopt;
  try {
    return config::definitions_bytes(path);
  } catch (const Error&) {
    return std::nullopt;
  }
}

DefinitionsWatch::Change DefinitionsWatch::take_up(const Contents& contents) {
  auto workspace = std::make_shared<Workspace>(folder_, services_);
  // The workspace reads the file for itself, and may have met a later edit half-way.
  if (read_contents() != contents) return Change::none;
  taken_up_ = contents;
  Diagnostics mistakes = workspace->diagnostics();
  std::erase_if(mistakes, [](const Diagnostic& diagnostic) { return diagnostic.severity != Severity::error; });

  const std::scoped_lock lock(mutex_);
  mistakes_ = std::move(mistakes);
  if (!mistakes_.empty()) return Change::broken;
  workspace_.swap(workspace);
  return Change::loaded;
}

DefinitionsWatch::Change DefinitionsWatch::look() {
  const std::scoped_lock lock(reading_);
  const Contents before = std::exchange(last_seen_, read_contents());
  return last_seen_ == before && last_seen_ != taken_up_ ? take_up(last_seen_) : Change::none;
}

DefinitionsWatch::Change DefinitionsWatch::reload() {
  const std::scoped_lock lock(reading_);
  return take_up(read_contents());
}

std::shared_ptr<Workspace> DefinitionsWatch::workspace() const {
  const std::scoped_lock lock(mutex_);
  return workspace_;
}

bool DefinitionsWatch::close_idle_clients() {
  // Whoever uses a source or a destination holds the workspace, and can get it only under this lock.
  const std::scoped_lock lock(mutex_);
  return workspace_.use_count() == 1 && workspace_->close_clients();
}

Diagnostics DefinitionsWatch::mistakes() const {
  const std::scoped_lock lock(mutex_);
  return mistakes_;
}

}  // namespace millrace::app
