# docs/operations.md says what each alert means, and what to do.
groups:
  - name: farside
    rules:
      - alert: ServiceDown
        expr: >-
          sum by (service) (farside_ready) == 0
          or absent(farside_ready{service="gateway"})
          or absent(farside_ready{service="match"})
          or absent(farside_ready{service="league"})
        for: 1m
        labels: { severity: page }
      - alert: WorkersDown
        expr: max by (game) (farside_workers_up) == 0
        for: 1m
        labels: { severity: page }
      - alert: ShardsUnowned
        expr: sum(farside_shards_owned) < 16
        for: 1m
        labels: { severity: page }
      - alert: MatchHeld
        expr: sum(farside_matches_held) > 0
        labels: { severity: page }
      - alert: StoreNearlyFull
        expr: >-
          max(farside_store_memory_bytes{kind="used"}) / max(farside_store_memory_bytes{kind="limit"} > 0) > 0.85
        for: 5m
        labels: { severity: page }
      - alert: ArchiveDown
        expr: max(farside_archive_fault{fault=~"read|write"}) > 0
        for: 2m
        labels: { severity: page }
      - alert: ArchiveDamaged
        expr: max(farside_archive_fault{fault="damaged"}) > 0
        labels: { severity: page }
      - alert: BackupLate
        expr: max(farside_backup_age_seconds - farside_backup_every_seconds > 3600)
        for: 15m
        labels: { severity: page }
      - alert: MovesSlow
        expr: histogram_quantile(0.99, sum by (le) (rate(farside_move_seconds_bucket[5m]))) > 0.5
        for: 5m
        labels: { severity: warn }
      - alert: QueueBacklog
        expr: sum by (game, queue) (farside_queue_depth) > 1000
        for: 5m
        labels: { severity: warn }
      - alert: TimersLate
        expr: histogram_quantile(0.99, sum by (le) (rate(farside_timer_lag_seconds_bucket[5m]))) > 1
        for: 5m
        labels: { severity: warn }
      - alert: RulesFailing
        expr: sum by (game) (increase(farside_rule_failures_total[10m])) > 0
        labels: { severity: warn }
      - alert: CallsFailing
        expr: sum by (code) (rate(farside_refusals_total{code=~"internal|unavailable"}[5m])) > 1
        for: 5m
        labels: { severity: warn }
      - alert: ConnectionsNearlyFull
        expr: max(farside_connections_used_ratio) > 0.85
        for: 5m
        labels: { severity: warn }
      - alert: TicketsWaitLong
        expr: histogram_quantile(0.5, sum by (le) (rate(farside_ticket_wait_seconds_bucket[15m]))) > 120
        for: 15m
        labels: { severity: warn }
