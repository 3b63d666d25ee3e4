# What Millrace syncs, and where to. Check it with `millrace validate`; run it with `millrace sync`.

connections:
  meta:
    platform: meta_ads
    # A token with the ads_read permission. This takes it from the environment, so that it stays out of this file.
    # Or leave it out, and run `millrace connect meta`.
    access_token: ${META_TOKEN}

destinations:
  local:
    type: duckdb
    path: warehouse.duckdb
    timezone: UTC

table_groups:
  meta_performance:
    platform: meta_ads
    tables:
      # A ready-made table. `millrace presets meta_ads` lists them; keys beside `preset` override it.
      campaigns: {preset: campaigns}
      # A table of your own. `millrace fields meta_ads` lists what you can pick.
      campaign_daily:
        dimensions: [date, campaign_id, campaign_name, account_currency]
        metrics: [spend, impressions, clicks, actions.purchase, action_values.purchase]
        aggregation: daily  # daily | weekly | monthly | total
        history: 6 months   # N days | N months | since 2026-01-01 | all
        # filters:
        #   - {field: campaign_name, op: contains, value: brand}

transfers:
  meta_to_local:
    connection: meta
    accounts: all  # or a list of ids from `millrace accounts meta`
    table_group: meta_performance
    destination: local
    schedule: daily 06:00  # for `millrace serve`: manual | hourly | every 6 hours | weekly monday 06:00 | monthly 1 06:00
    tables:
      # incremental | full_refresh | full_append | daily_snapshot
      campaign_daily: {mode: incremental, refresh_window: 28}
      campaigns: {mode: full_refresh}

# Who is told when a transfer fails, recovers or goes stale. `millrace test team` sends a test.
# notifications:
#   team:
#     type: webhook
#     url: ${SLACK_WEBHOOK_URL}
#   mail:
#     type: smtp
#     host: smtp.example.com
#     username: millrace@example.com
#     password: ${SMTP_PASSWORD}
#     from: millrace@example.com
#     to: [analysts@example.com]

# For `millrace serve`.
# server:
#   public_url: https://millrace.example.com
#   workers: 4
#   keep_runs: {days: 365, count: 1000}
