# Alerts on the metrics of `hexlake run`. The first expects a scrape job with the name hexlake.
groups:
  - name: hexlake
    rules:
      - alert: HexlakeRunDown
        expr: up{job="hexlake"} == 0
        for: 3m
        labels: {severity: page}
        annotations: {summary: "hexlake run does not answer, so nothing is being restarted."}

      - alert: HexlakePartDown
        expr: hexlake_up == 0 unless hexlake_stopped == 1
        for: 5m
        labels: {severity: page}
        annotations: {summary: "{{ $labels.part }} is down, and restarts have not helped."}

      - alert: HexlakeRestartsOften
        expr: increase(hexlake_starts_total[1h]) > 5
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.part }} was started more than five times in an hour."}

      - alert: HexlakeLakeUnread
        expr: hexlake_reading_age_seconds > 600
        labels: {severity: page}
        annotations: {summary: "The lake cannot be read, so the stream's figures are old."}

      - alert: HexlakeFeaturesOld
        expr: >-
          hexlake_freshness_seconds > 300
          and on (instance) hexlake_wall_clock == 1
          unless on (instance) hexlake_stopped{part="stream"} == 1
        for: 1m
        labels: {severity: page}
        annotations: {summary: "The newest {{ $labels.side }} minute is over five minutes old."}

      - alert: HexlakeConsumerLag
        expr: hexlake_consumer_lag_records > 100000 and delta(hexlake_consumer_lag_records[10m]) > 0
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "The stream falls further behind the {{ $labels.side }} topic."}

      # Beyond the default late_tolerance, lookups are stale.
      - alert: HexlakeLateEvents
        expr: hexlake_late_share > 0.05
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "More than 5% of the {{ $labels.side }} events are late."}

      - alert: HexlakeRejectedRecords
        expr: hexlake_rejected_share > 0.05
        for: 5m
        labels: {severity: page}
        annotations: {summary: "More than 5% of the {{ $labels.side }} records are rejected."}

      - alert: HexlakeRecordsLost
        expr: increase(hexlake_lost_records[1h]) > 0 or delta(hexlake_unknown_minutes[1h]) > 0
        labels: {severity: page}
        annotations: {summary: "Kafka deleted {{ $labels.side }} records before they were read."}

      - alert: HexlakeServedMinuteOld
        expr: >-
          hexlake_served_minute_age_seconds > 180
          unless on (instance) hexlake_stopped == 1
        for: 1m
        labels: {severity: page}
        annotations: {summary: "Lookups of {{ $labels.side }} are over three minutes old."}

      - alert: HexlakeNotMaintained
        expr: hexlake_maintain_age_seconds > 3 * 3600
        labels: {severity: warning}
        annotations: {summary: "No round of maintain has ended well for three hours."}

      - alert: HexlakeDiskFilling
        expr: >-
          hexlake_disk_free_bytes < 4 * hexlake_disk_least_free_bytes
          or predict_linear(hexlake_disk_free_bytes[6h], 24 * 3600) < hexlake_disk_least_free_bytes
        for: 10m
        labels: {severity: page}
        annotations: {summary: "The disk is nearly full, or will be within a day."}
