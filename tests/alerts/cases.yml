# For `promtool test rules`. Each alert has a series that must fire it, and one that must not.
rule_files: [../../service-config/prometheus/alerts.yml]
tests:
  - interval: 1m
    input_series:
      - {series: 'up{job="hexlake"}', values: 1 0+0x9}
      - {series: 'up{job="other"}', values: 0+0x9}
    alert_rule_test:
      - alertname: HexlakeRunDown
        eval_time: 5m
        exp_alerts:
          - exp_labels: {job: hexlake, severity: page}
            exp_annotations: {summary: "hexlake run does not answer, so nothing is being restarted."}

  - interval: 1m
    input_series:
      - {series: 'hexlake_up{part="trino"}', values: 0+0x9}
      - {series: 'hexlake_up{part="kafka"}', values: 1 1 1 1 0 0 0}
      - {series: 'hexlake_up{part="stream"}', values: 0+0x9}
      - {series: 'hexlake_stopped{part="stream"}', values: 1+0x9}
    alert_rule_test:
      - alertname: HexlakePartDown
        eval_time: 6m
        exp_alerts:
          - exp_labels: {part: trino, severity: page}
            exp_annotations: {summary: "trino is down, and restarts have not helped."}

  - interval: 1m
    input_series:
      - {series: 'hexlake_starts_total{part="minio"}', values: 1+1x9}
      - {series: 'hexlake_starts_total{part="trino"}', values: 1 2+0x9}
    alert_rule_test:
      - alertname: HexlakeRestartsOften
        eval_time: 9m
        exp_alerts:
          - exp_labels: {part: minio, severity: warning}
            exp_annotations: {summary: "minio was started more than five times in an hour."}

  - interval: 1m
    input_series:
      - {series: 'hexlake_reading_age_seconds{instance="a"}', values: 0+60x12}
      - {series: 'hexlake_reading_age_seconds{instance="b"}', values: 50+0x12}
    alert_rule_test:
      - alertname: HexlakeLakeUnread
        eval_time: 11m
        exp_alerts:
          - exp_labels: {instance: a, severity: page}
            exp_annotations: {summary: "The lake cannot be read, so the stream's figures are old."}

  - interval: 1m
    input_series:
      - {series: 'hexlake_freshness_seconds{instance="live",side="demand"}', values: 70+60x9}
      - {series: 'hexlake_freshness_seconds{instance="history",side="demand"}', values: 70+60x9}
      - {series: 'hexlake_freshness_seconds{instance="stopped",side="demand"}', values: 70+60x9}
      - {series: 'hexlake_freshness_seconds{instance="live",side="supply"}', values: 130+0x9}
      - {series: 'hexlake_wall_clock{instance="live"}', values: 1+0x9}
      - {series: 'hexlake_wall_clock{instance="history"}', values: 0+0x9}
      - {series: 'hexlake_wall_clock{instance="stopped"}', values: 1+0x9}
      - {series: 'hexlake_stopped{instance="stopped",part="stream"}', values: 1+0x9}
    alert_rule_test:
      - alertname: HexlakeFeaturesOld
        eval_time: 6m
        exp_alerts:
          - exp_labels: {instance: live, side: demand, severity: page}
            exp_annotations: {summary: "The newest demand minute is over five minutes old."}

  - interval: 1m
    input_series:
      - {series: 'hexlake_consumer_lag_records{side="demand"}', values: 200000+9000x20}
      - {series: 'hexlake_consumer_lag_records{side="supply"}', values: 900000-9000x20}
    alert_rule_test:
      - alertname: HexlakeConsumerLag
        eval_time: 15m
        exp_alerts:
          - exp_labels: {side: demand, severity: warning}
            exp_annotations: {summary: "The stream falls further behind the demand topic."}

  - interval: 1m
    input_series:
      - {series: 'hexlake_late_share{side="demand"}', values: 0.06+0x9}
      - {series: 'hexlake_late_share{side="supply"}', values: 0.01+0x9}
    alert_rule_test:
      - alertname: HexlakeLateEvents
        eval_time: 6m
        exp_alerts:
          - exp_labels: {side: demand, severity: warning}
            exp_annotations: {summary: "More than 5% of the demand events are late."}

  - interval: 1m
    input_series:
      - {series: 'hexlake_rejected_share{side="demand"}', values: 0.5+0x9}
      - {series: 'hexlake_rejected_share{side="supply"}', values: 0.02+0x9}
    alert_rule_test:
      - alertname: HexlakeRejectedRecords
        eval_time: 6m
        exp_alerts:
          - exp_labels: {side: demand, severity: page}
            exp_annotations: {summary: "More than 5% of the demand records are rejected."}

  - interval: 1m
    input_series:
      - {series: 'hexlake_lost_records{side="demand"}', values: 0 0 7 7 7}
      - {series: 'hexlake_lost_records{side="supply"}', values: 3+0x4}
      - {series: 'hexlake_unknown_minutes{side="demand"}', values: 0+0x4}
      - {series: 'hexlake_unknown_minutes{side="supply"}', values: 40+0x4}
    alert_rule_test:
      - alertname: HexlakeRecordsLost
        eval_time: 4m
        exp_alerts:
          - exp_labels: {side: demand, severity: page}
            exp_annotations: {summary: "Kafka deleted demand records before they were read."}

  - interval: 1m
    input_series:
      - {series: 'hexlake_served_minute_age_seconds{side="demand"}', values: 20+60x9}
      - {series: 'hexlake_served_minute_age_seconds{side="supply"}', values: 80+0x9}
    alert_rule_test:
      - alertname: HexlakeServedMinuteOld
        eval_time: 5m
        exp_alerts:
          - exp_labels: {side: demand, severity: page}
            exp_annotations: {summary: "Lookups of demand are over three minutes old."}

  - interval: 1m
    input_series:
      - {series: 'hexlake_maintain_age_seconds{instance="a"}', values: 10700+60x5}
      - {series: 'hexlake_maintain_age_seconds{instance="b"}', values: 600+0x5}
    alert_rule_test:
      - alertname: HexlakeNotMaintained
        eval_time: 3m
        exp_alerts:
          - exp_labels: {instance: a, severity: warning}
            exp_annotations: {summary: "No round of maintain has ended well for three hours."}

  - interval: 1m
    input_series:
      - {series: 'hexlake_disk_free_bytes{instance="a"}', values: 90000-100x30}
      - {series: 'hexlake_disk_free_bytes{instance="b"}', values: 90000+0x30}
      - {series: 'hexlake_disk_least_free_bytes{instance="a"}', values: 500+0x30}
      - {series: 'hexlake_disk_least_free_bytes{instance="b"}', values: 500+0x30}
    alert_rule_test:
      - alertname: HexlakeDiskFilling
        eval_time: 20m
        exp_alerts:
          - exp_labels: {instance: a, severity: page}
            exp_annotations: {summary: "The disk is nearly full, or will be within a day."}
