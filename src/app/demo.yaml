# Written by `millrace demo`. Its sandbox stops when the demo ends; the warehouse stays for `millrace query`.

connections:
  meta:
    platform: meta_ads
    access_token: SANDBOX_TOKEN
    base_url: SANDBOX_URL

table_groups:
  meta_performance:
    platform: meta_ads
    tables:
      campaign_daily: {preset: campaign_daily}
      ad_daily: {preset: ad_daily}
      age_gender_daily: {preset: age_gender_daily, history: 3 months}
      reach_monthly: {preset: reach_monthly}
      campaigns: {preset: campaigns}

transfers:
  meta_to_local:
    connection: meta
    table_group: meta_performance
    tables:
      campaigns: {mode: daily_snapshot}
