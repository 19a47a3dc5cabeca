# How long each product's data is kept, and which events are accepted. docs/history.md has details.
# A running stream follows an edit within a minute. Only `hexlake maintain` removes anything.
#
# A product belongs to the namespace with the longest prefix of its name. A length of time is
# `forever`, or a number with h, d, w or y. Whatever a namespace leaves out is `forever`.
namespaces:
  default:
    prefixes: [""]
    keep:
      events: forever
      rejected_events: forever
      features: forever
      features_15min: forever
      features_hourly: forever
    # Older events are rejected as too_old. It may also be minutes, as in 30min.
    accept_back: forever

  # trials:
  #   prefixes: [test-, load-]
  #   keep: {events: 24d, rejected_events: 7d, features: 24d, features_15min: 80d}
  #   accept_back: 2d

# Events of these products are rejected as blocked. Names must match whole.
blocked: []
