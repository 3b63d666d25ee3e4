#include "destinations/bigquery/upload.h"

#include <algorithm>

#include "base/format.h"
#include "base/text.h"
#include "http/encoding.h"

namespace millrace::bigquery {
namespace {

constexpr std::int64_t kChunkBytes = 8 << 20;  // Must be a multiple of 256 KiB.
constexpr int kGoOn = 308;
constexpr int kGone = 410;
constexpr int kMostSetbacks = 5;

class Upload {
 public:
  Upload(Api& api, const ParquetFile& file, const Json& job) : api_(api), file_(file), job_(dump(job)) {}

  void send_all_but_last_chunk() {
    while (!ended_ && (url_.empty() || file_.size() - stored_ > kChunkBytes)) step();
  }

  std::optional<Json> finish() {
    while (!ended_) step();
    return started_job_;
  }

 private:
  void step() {
    if (url_.empty()) return begin();
    const std::int64_t before = stored_;
    const Reply reply = put();
    if (reply.status() == kGoOn) {
      const std::string_view range = reply.response.header("range");
      stored_ = parse_number<std::int64_t>(range.substr(range.find('-') + 1)).value_or(-1) + 1;
      if (stored_ <= before || stored_ >= file_.size()) count_setback();
    } else if (reply.status() == kNotFound || reply.status() == kGone) {
      url_.clear();
      stored_ = 0;
      count_setback();
    } else {
      ended_ = true;
      if (reply.status() != kExists) started_job_.emplace(reply.body);
    }
  }

  void begin() {
    const Reply reply = api_.send({http::Method::post,
                                   formatted("{}/upload/bigquery/v2/projects/{}/jobs", api_.base_url(),
                                             http::percent_encode(api_.site().project)),
                                   {{"uploadType", "resumable"}},
                                   {{"Content-Type", "application/json"},
                                    {"X-Upload-Content-Type", "application/octet-stream"},
                                    {"X-Upload-Content-Length", std::to_string(file_.size())}},
                                   job_},
                                  {kExists});
    ended_ = reply.status() == kExists;
    url_ = reply.response.header("location");
    if (!ended_ && !url_.starts_with(api_.base_url() + "/")) {
      throw Error(ErrorKind::storage,
                  "BigQuery asked for the upload at another address, which may not have the credentials",
                  "check `base_url` and any proxy in between");
    }
  }

  // After a try that failed, nobody knows how much arrived. So the next try sends nothing, and only asks.
  Reply put() {
    const std::string chunk = file_.read(stored_, std::clamp(file_.size() - stored_, 0L, kChunkBytes));
    const auto request_with = [&](std::string_view bytes) -> http::Request {
      const std::string range = bytes.empty() ? "*" : formatted("{}-{}", stored_, stored_ + std::ssize(bytes) - 1);
      return {http::Method::put,
              url_,
              {},
              {{"Content-Type", "application/octet-stream"},
               {"Content-Range", formatted("bytes {}/{}", range, file_.size())}},
              bytes};
    };
    return api_.send(request_with(chunk), {kGoOn, kNotFound, kExists, kGone}, request_with({}));
  }

  void count_setback() {
    if (++setbacks_ > kMostSetbacks + (file_.size() / kChunkBytes)) {
      throw Error(ErrorKind::transient, "the upload to BigQuery keeps breaking off",
                  "check the network, and sync again");
    }
    api_.pause(setbacks_);
  }

  Api& api_;
  const ParquetFile& file_;
  std::string job_;
  std::string url_;
  std::int64_t stored_ = 0;
  int setbacks_ = 0;
  bool ended_ = false;
  std::optional<Json> started_job_;
};

}  // namespace

PrepareJob load_job(Session& session, const ParquetFile& file, const std::string& table, OldRows old_rows) {
  const Json load{{"sourceFormat", "PARQUET"},
                  {"destinationTable", session.dataset.reference(table)},
                  {"createDisposition", "CREATE_NEVER"},
                  {"writeDisposition", old_rows == OldRows::kept ? "WRITE_APPEND" : "WRITE_TRUNCATE_DATA"}};
  return [&session, &file, load](const std::string& id) {
    const auto upload = std::make_shared<Upload>(session.api, file, session.jobs.resource_of(id, {{"load", load}}));
    upload->send_all_but_last_chunk();
    return [upload] { return upload->finish(); };
  };
}

}  // namespace millrace::bigquery
