# Alert rules for /metrics. Add this file to rule_files in prometheus.yml.
groups:
  - name: soroban-relay
    rules:
      - alert: RelayDegraded
        expr: relay_healthy == 0
        for: 5m
        annotations: {summary: "The relay is degraded; /health lists the causes."}
      - alert: RelayHasNoLeader
        expr: max by (job) (relay_leader) == 0
        for: 2m
        annotations: {summary: "No instance polls or delivers."}
      - alert: RelayNotPolling
        expr: time() - relay_last_poll_timestamp_seconds > 300
        for: 2m
        annotations: {summary: "{{ $labels.contract }} has had no good poll for five minutes."}
      - alert: RelayBehind
        expr: relay_scan_lag_ledgers > 100
        for: 15m
        annotations: {summary: "{{ $labels.contract }} is {{ $value }} ledgers behind the tip."}
      - alert: RelayChainFrozen
        expr: relay_chain_clock_skew_seconds > 300
        for: 5m
        annotations: {summary: "The RPC has shown no new ledger for five minutes."}
      - alert: RelayRpcErrors
        expr: sum by (instance) (increase(relay_rpc_errors_total[15m])) > 10
        annotations: {summary: "RPC calls keep failing."}
      - alert: RelayLedgersLost
        expr: increase(relay_restart_gaps_total[1h]) > 0
        annotations: {summary: "Ledgers expired from the RPC before they were read."}
      - alert: RelayOutboxStuck
        expr: relay_outbox_depth > 0 and relay_outbox_oldest_age_seconds > 600
        annotations: {summary: "A message has waited for over ten minutes."}
      - alert: RelayDeadLetters
        expr: relay_dead_letters > 0
        annotations: {summary: "Some messages could not be delivered; see ./relay dead-letters list."}
      - alert: RelayFailedEvents
        expr: relay_failed_events > 0
        for: 30m
        annotations: {summary: "{{ $labels.contract }} has events that could not be decoded or applied."}
      - alert: RelayHistoryStalled
        expr: relay_missing_ledgers > 0 and changes(relay_missing_ledgers[1h]) == 0
        for: 1h
        annotations: {summary: "{{ $labels.contract }} lacks ledgers that nothing is reading; see history in /contracts."}
      - alert: RelaySlowDelivery
        expr: histogram_quantile(0.9, sum by (le) (rate(relay_delivery_seconds_bucket[30m]))) > 60
        for: 15m
        annotations: {summary: "One message in ten arrives over a minute after its ledger closed."}
