#include "served.h"

#include <thread>

#include "app/controls.h"
#include "base/format.h"

namespace millrace::testing {

void PrintTo(const Answer& answer, std::ostream* out) {
  *out << answer.status << ' ' << excerpt(answer.body, 2000);
}

std::string Client::request(const std::string& method, const std::string& target, const std::string& body,
                            Headers more) const {
  more.insert_range(headers);
  more.insert({{"Host", formatted("127.0.0.1:{}", port)}, {"Connection", "close"}});
  if (!body.empty())
    more.insert({{"Content-Type", "application/json"}, {"Content-Length", std::to_string(body.size())}});
  std::string text = formatted("{} {}{} HTTP/1.1\r\n", method, target.starts_with('/') ? "" : "/api/v1/", target);
  for (const auto& [name, value] : more) {
    if (!value.empty()) text += formatted("{}: {}\r\n", name, value);
  }
  return text + "\r\n" + body;
}

Answer Client::send(const std::string& bytes) const {
  Wire wire(port);
  wire.send(bytes);
  Answer answer{wire.answer(), {}};
  *heard += wire.read_until("");
  if (answer.header("content-type").ends_with("json")) answer.json = Json::parse(answer.body);
  const auto words = split(bytes.substr(0, bytes.find('\r')) + "  ", ' ');
  EXPECT_THAT(faults_of_reply(words[0], words[1], answer), IsEmpty())
      << words[0] << ' ' << excerpt(words[1]) << ": " << ::testing::PrintToString(answer);
  return answer;
}

Answer Client::call(const std::string& method, const std::string& target, const std::string& body,
                    const Headers& more) const {
  return send(request(method, target, body, more));
}

Answer Client::edit(const std::string& method, const std::string& entry, const std::string& body) const {
  return call(method, "definitions/" + entry, body, {{"If-Match", get("definitions").header("etag")}});
}

Json Client::last_run(const std::string& transfer) const {
  Json last;
  eventually([&] {
    const Json status = get("transfers/" + transfer).json;
    last = status.at("last_run");
    return status.at("queued").empty() && status.at("running").is_null() && !last.is_null();
  });
  return get("runs/" + last.at("id").get<std::string>()).json;
}

Json Client::run(const std::string& action, const std::string& body) const {
  const Answer queued = post("transfers/t/" + action, body);
  if (queued.status != 202) throw std::logic_error(queued.body);
  Json last;
  eventually([&] { return (last = last_run()).at("id") == queued.json.at("id"); });
  return last;
}

Headers cookies_from(const Answer& answer) {
  std::vector<std::string> cookies;
  for (const auto& [name, value] : answer.headers) {
    if (name == "set-cookie") cookies.push_back(split(value, ';').front());
  }
  return {{"Cookie", join(cookies, "; ")}};
}

void eventually(const std::function<bool()>& condition) {
  const auto end = std::chrono::steady_clock::now() + std::chrono::minutes(2);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > end) throw std::runtime_error("it never happened");
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

Gate::Gate(sandbox::MetaSandbox& meta, std::string_view day_text) {
  meta.on_request([state = state_, held = day(day_text)](const meta::Request& request) {
    if (!request.days || !request.days->contains(held)) return;
    state->has_arrival = true;
    eventually([&] { return state->is_open.load(); });
  });
}

void Gate::wait_for_arrival() const {
  eventually([&] { return state_->has_arrival.load(); });
}

Served::Served(const std::string& app_secret)
    : scene({.shape = sandbox::MetaShape::uniform,
             .ads = 1,
             .late_conversions = false,
             .intraday_growth = false,
             .app_secret = app_secret},
            "2026-03-10T06:00:00Z") {
  scene.define(ads_table());
}

void Served::start() {
  const auto workspace = scene.open();
  for (const auto& transfer : workspace->definitions().transfers) app::pause(*workspace, transfer.name);
  start_unpaused();
}

void Served::start_unpaused() {
  app::Services services = app::real_services(scene.folder.path(), scene.clock, {});
  services.environment = [this](const std::string& name) {
    return environment.contains(name) ? std::optional(environment.at(name)) : std::nullopt;
  };
  server.reset();
  server = std::make_unique<api::Server>(scene.folder.path(), services, address, [this](const std::string& line) {
    const std::scoped_lock lock(log_mutex_);
    log_ += line;
  });
  stranger.port = server->port();
  reader = stranger.with(bearing(passes().create_token("reader", Role::read).secret));
  admin = stranger.with(bearing(passes().create_token("admin", Role::admin).secret));
}

void Served::set_credentials(const std::string& keys) {
  const std::string token = "access_token: " + scene.meta.token() + ",";
  std::string yaml = scene.folder.read("millrace.yaml");
  scene.folder.write("millrace.yaml", yaml.replace(yaml.find(token), token.size(), keys.empty() ? "" : keys + ","));
}

std::string Served::log() {
  const std::scoped_lock lock(log_mutex_);
  return log_;
}

}  // namespace millrace::testing
