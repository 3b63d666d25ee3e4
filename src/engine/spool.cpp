#include "engine/spool.h"

#include <fcntl.h>

#include <ranges>
#include <set>

#include "base/file.h"
#include "base/hashing.h"
#include "plan/account_plan.h"

namespace millrace::engine {

namespace fs = std::filesystem;

Spool::Spool(const fs::path& root, std::string transfer, StateStore& state)
    : folder_(root / sha256_hex(transfer).substr(0, 16)), transfer_(std::move(transfer)), state_(state) {}

fs::path Spool::file_of(const std::string& part_id) const {
  return folder_ / (part_id + ".arrows");
}

bool Spool::is_whole(const Part& part) const {
  std::error_code missing;
  return std::cmp_equal(fs::file_size(file_of(part.id), missing), part.bytes);
}

std::vector<Part> Spool::sealed_parts() const {
  auto parts = state_.parts(transfer_);
  std::erase_if(parts, [&](const Part& part) { return !is_whole(part); });
  return parts;
}

bool Spool::has_files() const {
  std::error_code missing;
  return !fs::is_empty(folder_, missing) && !missing;
}

void Spool::create() const {
  make_folder(folder_);
}

// The folder is not synced: if a power cut loses the file's name, the part is not whole and is fetched again.
void Spool::seal(const Lease& lease, const Part& part) const {
  File(file_of(part.id), O_WRONLY).sync();
  state_.add_part(lease, part);
}

void Spool::discard(const std::vector<Part>& parts) const {
  state_.remove_parts(parts | std::views::transform(&Part::id) | std::ranges::to<std::vector>());
  remove_files(parts);
}

void Spool::remove_files(const std::vector<Part>& parts) const {
  std::error_code left_for_tidy;
  for (const Part& part : parts) fs::remove(file_of(part.id), left_for_tidy);
}

void Spool::tidy(Instant now) const {
  auto useless = state_.parts(transfer_);
  std::erase_if(useless, [&](const Part& part) { return is_whole(part) && plan::is_recent(part.origin, now); });
  discard(useless);

  std::set<fs::path> listed;
  for (const auto& id : state_.part_ids()[transfer_]) listed.insert(file_of(id));
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(folder_, ignored)) {
    if (!listed.contains(entry.path())) fs::remove(entry.path(), ignored);
  }
}

}  // namespace millrace::engine
