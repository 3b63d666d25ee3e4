#include <rapidcheck.h>

#include "app/connection_views.h"
#include "base/hashing.h"
#include "base/text.h"
#include "http/encoding.h"
#include "http/redaction.h"
#include "sandbox/kit/faulty_replies.h"
#include "sandbox/kit/json_text.h"
#include "stage.h"

namespace millrace::testing {
namespace {

using sandbox::RawReply;
using sandbox::TextMap;

// All that a request carried: as it was, escaped for a URL, and cut short.
std::string echo_of(const TextMap& params, const TextMap& headers) {
  std::string echo;
  for (const TextMap& fields : {params, TextMap{{"", sandbox::entry_of(headers, "authorization")}}}) {
    for (const auto& [name, value] : fields) {
      if (value.size() < 20) continue;
      echo += formatted("{} {} {}... ", value, http::percent_encode(value), value.substr(0, value.size() - 2));
    }
  }
  return echo;
}

// The ways in which a server can fail and repeat what it was sent.
std::vector<RawReply> failures_with(const std::string& echo) {
  const std::string quoted = sandbox::json_string(echo);
  const TextMap headers{{"Location", "http://127.0.0.1:1/?" + echo}, {"WWW-Authenticate", echo}, {"Retry-After", echo}};
  const auto graph = [&](int code) { return formatted(R"({{"error":{{"code":{},"message":{}}}}})", code, quoted); };
  const auto oauth = [&](const char* code) {
    return formatted(R"({{"error":"{}","error_description":{}}})", code, quoted);
  };
  return {{400, headers, oauth("invalid_grant")},
          {401, headers, oauth("invalid_client")},
          {503, headers, oauth("server_error")},
          {200, headers, formatted(R"({{"error":{}}})", quoted)},
          {400, headers, graph(190)},
          {403, headers, graph(200)},
          {400, headers, graph(100)},
          {500, headers, graph(2)},
          {302, headers, echo},
          {502, headers, "<html>" + echo},
          {200, headers, R"({"access_token":)" + quoted.substr(0, quoted.size() - 1)},
          {200, {{"Content-Encoding", "gzip"}}, echo},
          {200, headers, formatted(R"({{"data":{{"is_valid":false,"error":{{"message":{}}}}}}})", quoted)}};
}

const std::size_t kFailures = failures_with("").size();

class Leaks : public ::testing::Test, protected Stage {
 protected:
  void note(const app::AuthorisationEnd& end) {
    shown += end.for_browser + (end.connected ? dump(app::view(*end.connected)) : failure_in(end));
  }

  void note(const millrace::Run& run) { shown += dump(run); }

  void expect_clean(const std::vector<std::string>& secrets) {
    EXPECT_THAT(shown, HasSubstr("[redacted]"));
    expect_none_of(secrets, shown);
    expect_none_of(secrets, stored_bytes());
  }

  std::string shown;
};

TEST_F(Leaks, NoneThroughAStandardServerThatEchoesAtEachStep) {
  std::vector<std::string> verifiers;
  for (std::size_t way = 0; way < kFailures; ++way) {
    for (const std::string path : {"/token", "/api/accounts", "/api/page/2"}) {
      oauth.intercept({});
      ASSERT_EQ(failure_in(sign_in("std")), kWorks);
      oauth.intercept([&, way, path](const sandbox::HttpRequest& request) -> std::optional<sandbox::HttpReply> {
        if (request.path != path) return std::nullopt;
        if (request.params.contains("code_verifier")) verifiers.push_back(request.params.at("code_verifier"));
        // A status of 200 is an answer to this platform, whose body becomes a row.
        const std::string echo = echo_of(request.params, request.headers);
        RawReply reply = failures_with(echo).at(way);
        if (reply.status == 200 && path != "/token") reply.body = request.headers.at("authorization");
        return sandbox::reply_for(reply);
      });
      note(sign_in("std"));
      pass_days(1);
      note(run_transfer("a"));
    }
  }
  verifiers.append_range(oauth.secrets());
  expect_clean(verifiers);
}

TEST_F(Leaks, NoneThroughAMetaThatEchoesAtEachStep) {
  std::set<std::string> secrets{kAppSecret};
  for (std::size_t way = 0; way < kFailures; ++way) {
    // The code's exchange, a look at the token, the long-lived exchange, another look, and the accounts.
    for (int step = 1; step <= 5; ++step) {
      const app::Callback answer = answer_to(app::begin_authorisation(*workspace(), "meta", kRedirectUri));
      meta.on_request([&, way, step, seen = 0](const meta::Request& request) mutable {
        for (const char* name : {"code", "input_token", "appsecret_proof"}) secrets.insert(request.param(name));
        if (++seen == step) meta.add_fault(failures_with(echo_of(request.params, request.headers)).at(way));
      });
      const app::AuthorisationEnd end = app::finish_authorisation(*workspace(), answer, {});
      EXPECT_TRUE(end.failure) << way << " at step " << step;
      note(end);
      meta.on_request({});
      meta.clear_faults();
    }
  }
  secrets.erase("");
  expect_clean({secrets.begin(), secrets.end()});
}

TEST_F(Leaks, NoneThroughASyncWhoseRepliesEchoTheToken) {
  const std::string token = meta.token();
  const std::string proof = hmac_sha256_hex(kAppSecret, token);
  paste(token);
  std::vector<meta::Fault> faults{sandbox::CutBody{}, sandbox::CutBody{true}, sandbox::DropConnection{}};
  faults.append_range(failures_with(echo_of({{"appsecret_proof", proof}}, {{"authorization", "Bearer " + token}})));
  faults.emplace_back(RawReply{
      .headers = {{"X-Ad-Api-Version-Warning", token}},
      .body = formatted(
          R"({{"data":[{{"date_start":"2026-03-10","date_stop":"2026-03-10","ad_id":"1","spend":"{}"}}]}})", token)});
  for (const meta::Fault& fault : faults) {
    meta.add_fault(fault, {.when = &meta::Request::is_insights_call});
    const millrace::Run run = run_transfer("t");
    EXPECT_THAT(run, failed());
    note(run);
    meta.clear_faults();
  }
  expect_clean({token, proof, kAppSecret});
}

TEST_F(Leaks, ATokenInTheDataReachesNeitherTheSpoolNorTheWarehouse) {
  client_secret.clear();
  define();
  paste(meta.token());
  meta.rename("1001", meta.truth("1001", days("2026-03-09", "2026-03-09")).at(0).ad_id, "by " + meta.token());
  before_commit = break_warehouse;
  EXPECT_THAT(sync(), failed());
  EXPECT_THAT(spool_files(), Not(IsEmpty()));
  expect_none_of({meta.token()}, stored_bytes());
  before_commit = [] {};
  EXPECT_THAT(sync(), succeeded());
  EXPECT_EQ(value("SELECT DISTINCT ad_name FROM ads WHERE _detrics_account_id = '1001'"), "by [redacted]");
}

TEST(Redaction, LeavesNoLongPieceOfASecretWhereverItIsCut) {
  EXPECT_TRUE(rc::check([](const std::string& before, const std::string& after) {
    const std::string secret = sha256_hex(before) + "/+=";
    const auto start = *rc::gen::inRange<std::size_t>(0, 40);
    const std::string piece = secret.substr(start, *rc::gen::inRange<std::size_t>(12, 70));
    const std::string padding(*rc::gen::element<std::size_t>(0, 8100, 8180), ' ');
    RC_ASSERT(!http::redact(padding + before + piece + after, {"", secret}).contains(piece.substr(0, 8)));
    RC_ASSERT(http::redact(after, {"", secret}) == after);
  }));
}

}  // namespace
}  // namespace millrace::testing
