#include "app/notifications.h"

#include "app/connections.h"
#include "app/lookup.h"
#include "base/hashing.h"
#include "model/schedule_store.h"
#include "notify/channels.h"
#include "notify/outbox.h"
#include "plan/schedule.h"
#include "state/incidents.h"

namespace millrace::app {
namespace {

using notify::News;

std::string transfer_subject(const std::string& name) {
  return "transfer " + name;
}

std::string connection_subject(const std::string& name) {
  return "connection " + name;
}

bool has_channels(const Workspace& workspace) {
  return !workspace.definitions().notifications.empty();
}

// Nothing that goes wrong with notifications may fail a sync.
Diagnostics with_store(Workspace& workspace, const std::function<Diagnostics(IncidentStore&)>& work) {
  try {
    return work(*state::open_incidents(workspace.own_folder()));
  } catch (const std::exception& exception) {
    const Error error = as_error(exception);
    return {{Severity::warning, formatted("notifications are not working: {}", error.what()), error.fix()}};
  }
}

void review(Workspace& workspace, IncidentStore& store, const std::string& subject,
            const std::function<std::optional<News>(Watch&)>& find_news) {
  store.update(subject, [&](Watch& watch) {
    return notify::letters_for(find_news(watch), workspace.definitions().notifications, workspace.clock().now());
  });
}

std::optional<News> check_freshness(Watch& watch, const Definitions& definitions, const TransferDefinition& transfer,
                                    const std::optional<Pause>& pause, Instant now) {
  if (transfer.schedule.kind == Schedule::Kind::manual || (pause && !pause->is_automatic())) {
    watch.fresh_at.reset();
    return std::nullopt;
  }
  // The wait starts anew for a transfer that is new, resumed or given another schedule.
  const std::string schedule = plan::describe(transfer.schedule);
  if (!watch.fresh_at || *watch.fresh_at > now || (!watch.schedule.empty() && watch.schedule != schedule))
    watch.fresh_at = now;
  watch.schedule = schedule;
  const auto slot_after = [&](Instant instant) {
    return plan::next_slot(transfer.schedule, plan::zone_of(definitions, transfer), instant).value();
  };
  const Instant first = slot_after(*watch.fresh_at);
  if (now < notify::stale_from(first, slot_after(first))) return std::nullopt;
  return notify::when_stale(watch, transfer.name, pause ? pause->reason : std::nullopt);
}

void check_token(Workspace& workspace, IncidentStore& store, const std::string& connection) {
  const CredentialStatus status = credential_status(workspace, connection);
  if (status.health != CredentialHealth::expiring) return;
  std::vector<std::string> users;
  for (const TransferDefinition& transfer : workspace.definitions().transfers) {
    if (std::ranges::contains(transfer.connections, connection)) users.push_back(transfer.name);
  }
  review(workspace, store, connection_subject(connection), [&](Watch& watch) {
    return notify::when_expiring(watch, connection, users, status.expires_at.value(), status.problem.value());
  });
}

// Returns the names of all that there are.
std::set<std::string> check_subjects(Workspace& workspace, IncidentStore& store) {
  const Definitions& definitions = workspace.definitions();
  std::set<std::string> subjects;
  for (const TransferDefinition& transfer : definitions.transfers) {
    subjects.insert(transfer_subject(transfer.name));
    const std::optional<Pause> pause = workspace.state().schedules().standing(transfer.name).pause;
    review(workspace, store, transfer_subject(transfer.name),
           [&](Watch& watch) { return check_freshness(watch, definitions, transfer, pause, workspace.clock().now()); });
  }
  for (const ConnectionDefinition& connection : definitions.connections) {
    subjects.insert(connection_subject(connection.name));
    check_token(workspace, store, connection.name);
  }
  return subjects;
}

std::string send(Workspace& workspace, const ChannelDefinition& channel, const notify::Message& message,
                 const std::stop_token& stop) {
  require_usable(channel.unusable);
  Settings settings = channel.settings;
  if (settings.contains("ca_file")) settings["ca_file"] = {workspace.folder() / setting(settings, "ca_file")};
  const notify::Sending sending{message, settings, workspace.definitions().server.public_url, workspace.clock().now(),
                                stop};
  return channel.type == ChannelType::webhook ? notify::post_to_webhook(sending) : notify::send_mail(sending);
}

}  // namespace

Diagnostics note_run_end(Workspace& workspace, const Run& run, const std::optional<Diagnostic>& auto_pause) {
  const TransferDefinition* transfer = find_named(workspace.definitions().transfers, run.transfer);
  if (transfer == nullptr || !has_channels(workspace)) return {};
  return with_store(workspace, [&](IncidentStore& store) {
    review(workspace, store, transfer_subject(run.transfer),
           [&](Watch& watch) { return notify::after_run(watch, *transfer, run, auto_pause); });
    return Diagnostics();
  });
}

Diagnostics check_for_incidents(Workspace& workspace) {
  return with_store(workspace, [&](IncidentStore& store) {
    // While there is no channel runs are not noted, so what is remembered would mislead the next one.
    store.forget_subjects_except(has_channels(workspace) ? check_subjects(workspace, store) : std::set<std::string>());
    return Diagnostics();
  });
}

Diagnostics deliver_notifications(Workspace& workspace, const std::stop_token& stop) {
  if (!has_channels(workspace)) return {};
  return with_store(workspace, [&](IncidentStore& store) {
    return notify::deliver(
        store, workspace.definitions().notifications, workspace.clock(),
        [&](const ChannelDefinition& channel, const notify::Message& message) {
          send(workspace, channel, message, stop);
        },
        stop);
  });
}

std::string send_test_notification(Workspace& workspace, const std::string& channel, const std::stop_token& stop) {
  return send(workspace, look_up("notification channel", workspace.definitions().notifications, channel),
              {.id = random_uuid(),
               .at = workspace.clock().now(),
               .title = formatted("This is a test of the channel `{}`", channel)},
              stop);
}

}  // namespace millrace::app
