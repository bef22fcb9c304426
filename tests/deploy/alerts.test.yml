# For `promtool test rules`: each alert fires on its fault, and is quiet on a near miss.
rule_files: [../../deploy/prometheus/alerts.yml]
tests:
  - interval: 1m
    input_series:
      - { series: 'farside_ready{service="gateway"}', values: 1x60 }
      - { series: 'farside_ready{service="match"}', values: 0x60 }
    alert_rule_test:
      - { eval_time: 40m, alertname: ServiceDown, exp_alerts: [{ exp_labels: { severity: page, service: match } }, { exp_labels: { severity: page, service: league } }] }
  - interval: 1m
    input_series:
      - { series: 'farside_ready{service="gateway"}', values: 1x60 }
      - { series: 'farside_ready{service="match"}', values: 1x60 }
      - { series: 'farside_ready{service="league"}', values: 1x60 }
    alert_rule_test:
      - { eval_time: 40m, alertname: ServiceDown, exp_alerts: [] }
  - interval: 1m
    input_series:
      - { series: 'farside_workers_up{game="hubble"}', values: 0x60 }
    alert_rule_test:
      - { eval_time: 40m, alertname: WorkersDown, exp_alerts: [{ exp_labels: { severity: page, game: hubble } }] }
  - interval: 1m
    input_series:
      - { series: 'farside_workers_up{game="hubble"}', values: 1x60 }
    alert_rule_test:
      - { eval_time: 40m, alertname: WorkersDown, exp_alerts: [] }
  - interval: 1m
    input_series:
      - { series: 'farside_shards_owned', values: 8x60 }
    alert_rule_test:
      - { eval_time: 40m, alertname: ShardsUnowned, exp_alerts: [{ exp_labels: { severity: page } }] }
  - interval: 1m
    input_series:
      - { series: 'farside_shards_owned{instance="a"}', values: 8x60 }
      - { series: 'farside_shards_owned{instance="b"}', values: 8x60 }
    alert_rule_test:
      - { eval_time: 40m, alertname: ShardsUnowned, exp_alerts: [] }
  - interval: 1m
    input_series:
      - { series: 'farside_matches_held', values: 1x60 }
    alert_rule_test:
      - { eval_time: 40m, alertname: MatchHeld, exp_alerts: [{ exp_labels: { severity: page } }] }
  - interval: 1m
    input_series:
      - { series: 'farside_matches_held', values: 0x60 }
    alert_rule_test:
      - { eval_time: 40m, alertname: MatchHeld, exp_alerts: [] }
  - interval: 1m
    input_series:
      - { series: 'farside_store_memory_bytes{kind="used"}', values: 90x60 }
      - { series: 'farside_store_memory_bytes{kind="limit"}', values: 100x60 }
    alert_rule_test:
      - { eval_time: 40m, alertname: StoreNearlyFull, exp_alerts: [{ exp_labels: { severity: page } }] }
  - interval: 1m
    input_series:
      - { series: 'farside_store_memory_bytes{kind="used"}', values: 90x60 }
      - { series: 'farside_store_memory_bytes{kind="limit"}', values: 0x60 }
    alert_rule_test:
      - { eval_time: 40m, alertname: StoreNearlyFull, exp_alerts: [] }
  - interval: 1m
    input_series:
      - { series: 'farside_move_seconds_bucket{le="0.5"}', values: 0+0x60 }
      - { series: 'farside_move_seconds_bucket{le="1"}', values: 0+60x60 }
      - { series: 'farside_move_seconds_bucket{le="+Inf"}', values: 0+60x60 }
    alert_rule_test:
      - { eval_time: 40m, alertname: MovesSlow, exp_alerts: [{ exp_labels: { severity: warn } }] }
  - interval: 1m
    input_series:
      - { series: 'farside_move_seconds_bucket{le="0.5"}', values: 0+60x60 }
      - { series: 'farside_move_seconds_bucket{le="1"}', values: 0+60x60 }
      - { series: 'farside_move_seconds_bucket{le="+Inf"}', values: 0+60x60 }
    alert_rule_test:
      - { eval_time: 40m, alertname: MovesSlow, exp_alerts: [] }
  - interval: 1m
    input_series:
      - { series: 'farside_queue_depth{game="hubble",queue="side"}', values: 1001x60 }
    alert_rule_test:
      - { eval_time: 40m, alertname: QueueBacklog, exp_alerts: [{ exp_labels: { severity: warn, game: hubble, queue: side } }] }
  - interval: 1m
    input_series:
      - { series: 'farside_queue_depth{game="hubble",queue="side"}', values: 1000x60 }
    alert_rule_test:
      - { eval_time: 40m, alertname: QueueBacklog, exp_alerts: [] }
  - interval: 1m
    input_series:
      - { series: 'farside_timer_lag_seconds_bucket{le="1"}', values: 0+0x60 }
      - { series: 'farside_timer_lag_seconds_bucket{le="5"}', values: 0+60x60 }
      - { series: 'farside_timer_lag_seconds_bucket{le="+Inf"}', values: 0+60x60 }
    alert_rule_test:
      - { eval_time: 40m, alertname: TimersLate, exp_alerts: [{ exp_labels: { severity: warn } }] }
  - interval: 1m
    input_series:
      - { series: 'farside_timer_lag_seconds_bucket{le="1"}', values: 0+60x60 }
      - { series: 'farside_timer_lag_seconds_bucket{le="5"}', values: 0+60x60 }
      - { series: 'farside_timer_lag_seconds_bucket{le="+Inf"}', values: 0+60x60 }
    alert_rule_test:
      - { eval_time: 40m, alertname: TimersLate, exp_alerts: [] }
  - interval: 1m
    input_series:
      - { series: 'farside_rule_failures_total{game="hubble"}', values: 0x35 1x25 }
    alert_rule_test:
      - { eval_time: 40m, alertname: RulesFailing, exp_alerts: [{ exp_labels: { severity: warn, game: hubble } }] }
  - interval: 1m
    input_series:
      - { series: 'farside_rule_failures_total{game="hubble"}', values: 0 1x59 }
    alert_rule_test:
      - { eval_time: 40m, alertname: RulesFailing, exp_alerts: [] }
  - interval: 1m
    input_series:
      - { series: 'farside_refusals_total{code="unavailable"}', values: 0+120x60 }
    alert_rule_test:
      - { eval_time: 40m, alertname: CallsFailing, exp_alerts: [{ exp_labels: { severity: warn, code: unavailable } }] }
  - interval: 1m
    input_series:
      - { series: 'farside_refusals_total{code="illegal_move"}', values: 0+120x60 }
    alert_rule_test:
      - { eval_time: 40m, alertname: CallsFailing, exp_alerts: [] }
  - interval: 1m
    input_series:
      - { series: 'farside_backup_age_seconds', values: 90000+60x60 }
      - { series: 'farside_backup_every_seconds', values: 86400x60 }
    alert_rule_test:
      - { eval_time: 40m, alertname: BackupLate, exp_alerts: [{ exp_labels: { severity: page } }] }
  - interval: 1m
    input_series:
      - { series: 'farside_backup_age_seconds', values: '+Inf+0x60' }
      - { series: 'farside_backup_every_seconds', values: 86400x60 }
    alert_rule_test:
      - { eval_time: 40m, alertname: BackupLate, exp_alerts: [{ exp_labels: { severity: page } }] }
  - interval: 1m
    input_series:
      - { series: 'farside_backup_age_seconds', values: 86400+60x60 }
      - { series: 'farside_backup_every_seconds', values: 86400x60 }
    alert_rule_test:
      - { eval_time: 40m, alertname: BackupLate, exp_alerts: [] }
  - interval: 1m
    input_series:
      - { series: 'farside_backup_age_seconds', values: 'NaN+0x60' }
      - { series: 'farside_backup_every_seconds', values: 0x60 }
    alert_rule_test:
      - { eval_time: 40m, alertname: BackupLate, exp_alerts: [] }
  - interval: 1m
    input_series:
      - { series: 'farside_connections_used_ratio', values: 0.9x60 }
    alert_rule_test:
      - { eval_time: 40m, alertname: ConnectionsNearlyFull, exp_alerts: [{ exp_labels: { severity: warn } }] }
  - interval: 1m
    input_series:
      - { series: 'farside_connections_used_ratio', values: 0.5x60 }
    alert_rule_test:
      - { eval_time: 40m, alertname: ConnectionsNearlyFull, exp_alerts: [] }
  - interval: 1m
    input_series:
      - { series: 'farside_ticket_wait_seconds_bucket{le="120"}', values: 0+0x60 }
      - { series: 'farside_ticket_wait_seconds_bucket{le="300"}', values: 0+60x60 }
      - { series: 'farside_ticket_wait_seconds_bucket{le="+Inf"}', values: 0+60x60 }
    alert_rule_test:
      - { eval_time: 40m, alertname: TicketsWaitLong, exp_alerts: [{ exp_labels: { severity: warn } }] }
  - interval: 1m
    input_series:
      - { series: 'farside_ticket_wait_seconds_bucket{le="120"}', values: 0+60x60 }
      - { series: 'farside_ticket_wait_seconds_bucket{le="300"}', values: 0+60x60 }
      - { series: 'farside_ticket_wait_seconds_bucket{le="+Inf"}', values: 0+60x60 }
    alert_rule_test:
      - { eval_time: 40m, alertname: TicketsWaitLong, exp_alerts: [] }
  - interval: 1m
    input_series:
      - { series: 'farside_archive_fault{fault="write"}', values: 1x60 }
      - { series: 'farside_archive_fault{fault="damaged"}', values: 0x60 }
    alert_rule_test:
      - { eval_time: 40m, alertname: ArchiveDown, exp_alerts: [{ exp_labels: { severity: page } }] }
      - { eval_time: 40m, alertname: ArchiveDamaged, exp_alerts: [] }
  - interval: 1m
    input_series:
      - { series: 'farside_archive_fault{fault="damaged"}', values: 1x60 }
      - { series: 'farside_archive_fault{fault="read"}', values: 0x60 }
    alert_rule_test:
      - { eval_time: 40m, alertname: ArchiveDamaged, exp_alerts: [{ exp_labels: { severity: page } }] }
      - { eval_time: 40m, alertname: ArchiveDown, exp_alerts: [] }
