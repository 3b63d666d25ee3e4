#include <gmock/gmock.h>

#include <thread>

#include "app/connections.h"
#include "app/editing.h"
#include "base/format.h"
#include "base/hashing.h"
#include "harness/scene.h"

namespace millrace::testing {
namespace {

namespace fs = std::filesystem;
using Outcome = EditResult::Outcome;
using ::testing::HasSubstr;

class EditingTheFile : public ::testing::Test {
 protected:
  EditingTheFile() { scene.folder.write("millrace.yaml", start); }

  std::string revision() { return app::read_written_definitions(*workspace).revision; }
  [[nodiscard]] std::string yaml() const { return scene.folder.read("millrace.yaml"); }

  static Edit new_transfer(const std::string& name, std::string revision) {
    return {FileSection::transfers, name, formatted(R"({{"connection":"meta","table_prefix":"{}_"}})", name),
            std::move(revision)};
  }
  EditResult apply(const Edit& edit) { return app::edit_definitions(*workspace, edit); }
  EditResult put(FileSection section, const std::string& name, std::optional<std::string> json) {
    return apply({section, name, std::move(json), revision()});
  }

  Scene scene;
  std::string start =
      formatted("# Ours\nconnections:\n  meta: {{platform: meta_ads, base_url: \"{}\"}}\n", scene.meta.url());
  std::unique_ptr<app::Workspace> workspace =
      std::make_unique<app::Workspace>(scene.folder.path(), app::real_services(scene.folder.path(), scene.clock, {}));
};

TEST_F(EditingTheFile, AWriteGivesTheNextRevision) {
  const std::string first = revision();
  const EditResult result = apply(new_transfer("t", first));
  EXPECT_EQ(result.outcome, Outcome::created);
  EXPECT_EQ(yaml(), start + "\ntransfers:\n  t:\n    connection: meta\n    table_prefix: t_\n");
  EXPECT_EQ(result.revision, revision());
  EXPECT_NE(result.revision, first);
  EXPECT_THAT(sha256_hex(yaml()), ::testing::Not(HasSubstr(result.revision)));
}

TEST_F(EditingTheFile, ADryRunARefusalAndAStaleWriteChangeNothing) {
  Edit edit = new_transfer("t", revision());
  edit.dry_run = true;
  EXPECT_EQ(apply(edit).outcome, Outcome::created);
  EXPECT_EQ(put(FileSection::transfers, "t", "{}").outcome, Outcome::refused);
  EXPECT_EQ(put(FileSection::transfers, "t", {}).outcome, Outcome::not_found);
  EXPECT_EQ(apply(new_transfer("t", "")).outcome, Outcome::stale);
  EXPECT_EQ(yaml(), start);

  scene.folder.write("millrace.yaml", start + "# By hand\n");
  EXPECT_EQ(apply(new_transfer("t", edit.revision)).outcome, Outcome::stale);
  EXPECT_EQ(yaml(), start + "# By hand\n");
}

TEST_F(EditingTheFile, ASaveDuringTheCheckIsNotLost) {
  scene.folder.write("millrace.yaml", start + "server: {workers: '${WORKERS}'}\n");
  const Edit edit = new_transfer("t", revision());
  app::Services services = workspace->services();
  bool is_editing = false;
  services.environment = [&](const std::string&) {
    if (is_editing) scene.folder.write("millrace.yaml", start + "# By hand\n");
    return "2";
  };
  app::Workspace watched(scene.folder.path(), services);
  is_editing = true;
  EXPECT_EQ(app::edit_definitions(watched, edit).outcome, Outcome::stale);
  EXPECT_EQ(yaml(), start + "# By hand\n");
}

TEST_F(EditingTheFile, KeepsALinkAndTheMode) {
  const fs::path link = scene.folder.path() / "millrace.yaml";
  const fs::path target = scene.folder.path() / "kept" / "real.yaml";
  const auto mode = fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_read;
  fs::create_directory(target.parent_path());
  fs::rename(link, target);
  fs::create_symlink("kept/real.yaml", link);
  fs::permissions(target, mode);
  scene.folder.write("kept/.real.yaml.new", "left by a crash");

  EXPECT_EQ(apply(new_transfer("t", revision())).outcome, Outcome::created);
  EXPECT_TRUE(fs::is_symlink(link));
  EXPECT_EQ(fs::status(target).permissions(), mode);
  EXPECT_THAT(scene.folder.read("kept/real.yaml"), HasSubstr("table_prefix: t_"));
  EXPECT_EQ(std::distance(fs::directory_iterator(target.parent_path()), {}), 1);
}

TEST_F(EditingTheFile, WarnsOfASecretThatOthersCanRead) {
  const auto warnings = [&](unsigned mode) {
    fs::permissions(scene.folder.path() / "millrace.yaml", static_cast<fs::perms>(mode));
    return put(FileSection::connections, "new", R"({"platform":"meta_ads","access_token":"abc"})").diagnostics;
  };
  EXPECT_THAT(warnings(0644).at(0).fix, HasSubstr("chmod 600"));
  EXPECT_THAT(warnings(0600), ::testing::IsEmpty());
}

TEST_F(EditingTheFile, WritersLoseNothingAndReadersSeeWholeFiles) {
  constexpr int kWriters = 4;
  constexpr int kEdits = 5;
  {
    std::vector<std::jthread> writers;
    for (int writer = 0; writer < kWriters; ++writer) {
      writers.emplace_back([this, writer] {
        for (int done = 0; done < kEdits;) {
          if (apply(new_transfer(formatted("t{}_{}", writer, done), revision())).outcome != Outcome::stale) ++done;
          EXPECT_FALSE(has_errors(app::Workspace(scene.folder.path(), workspace->services()).diagnostics()));
        }
      });
    }
  }
  EXPECT_EQ(scene.open()->definitions().transfers.size(), kWriters * kEdits);
}

TEST_F(EditingTheFile, AStoredTokenReachesNoOtherHost) {
  app::store_token(*scene.open(), "meta", scene.meta.token(), {});
  const Scene other;
  const std::string moved = formatted(R"({{"platform":"meta_ads","base_url":"{}"}})", other.meta.url());
  EXPECT_THAT(put(FileSection::connections, "meta", moved).diagnostics.at(0).message, HasSubstr("stored credentials"));

  // Nor by way of a new connection with the old name.
  EXPECT_EQ(put(FileSection::connections, "meta", {}).outcome, Outcome::deleted);
  EXPECT_EQ(put(FileSection::connections, "meta", moved).outcome, Outcome::created);
  EXPECT_THROW(scene.open()->source("meta").list_accounts({}), Error);
  EXPECT_THAT(other.meta.requests(), ::testing::IsEmpty());
}

TEST_F(EditingTheFile, NoRealWarehousesKeyCanBeMoved) {
  scene.folder.write("millrace.yaml",
                     start + "destinations:\n  bq: {type: bigquery, project: acme-data, dataset: d}\n");
  for (const std::string key : {"base_url", "key_file"}) {
    const auto json =
        formatted(R"({{"type":"bigquery","project":"acme-data","dataset":"d","{}":"http://127.0.0.1:1"}})", key);
    EXPECT_THAT(put(FileSection::destinations, "bq", json).diagnostics.at(0).message,
                HasSubstr("cannot set a destination's"));
  }
}

}  // namespace
}  // namespace millrace::testing
