# The Flink session cluster for short queries, and its SQL Gateway. It is apart from the one that runs
# the pipeline, so no query disturbs a stream. Hexlake adds addresses and ports.

# --- Size. A query takes as many slots as its parallelism, and a small one takes one.
parallelism.default: 2
taskmanager.numberOfTaskSlots: 8
taskmanager.memory.process.size: 1728m
taskmanager.memory.managed.size: 512m
jobmanager.memory.process.size: 1g

# --- Sessions
execution.runtime-mode: batch
# Minutes and hours are those of UTC, whatever zone the client is in.
table.local-time-zone: UTC
# An INSERT returns only once it is committed.
table.dml-sync: true
# Flink fails when it merges two scans of an Iceberg table that read different columns.
table.optimizer.reuse-source-enabled: false
# A failed query is reported at once, and its client may try again.
restart-strategy.type: none

# --- Object storage, for service areas. The keys come from the environment.
s3.endpoint: ${s3_endpoint}
# By its long name, because Flink's tools nest the keys, and cannot put one below s3.endpoint.
fs.s3a.endpoint.region: ${s3_region}
s3.path.style.access: ${s3_path_style}
s3.aws.credentials.provider: ${flink_s3_provider}

# --- Web UI. Jobs come through the SQL Gateway, so nobody needs to upload a jar.
web.submit.enable: false

# === Tuning. The stock cluster of `make bench NAME=queries` has only what stands above this line.

# --- Our extensions, in plugins/flink-queries
# Sets up each session, and answers a request for rows when there are some.
sql-gateway.endpoint.type: short-query
# Admits whole jobs in order, and is told when one ends instead of asking every 100 ms.
execution.target: short-query
# More queries than this are refused while they wait for slots.
hexlake.query.queue-length: 100
# A session may SET these two. The time in the queue counts.
hexlake.query.timeout: 5min
hexlake.query.abandoned-after: 1min
# A query whose files have no more rows than this runs in one slot. A session may SET it, also to 0.
hexlake.query.small-rows: 200000

# --- Scheduling. All stages start at once and hand on rows in memory, instead of one after another
# through files. The adaptive scheduler would wait for each stage's size.
jobmanager.scheduler: Default
execution.batch-shuffle-mode: ALL_EXCHANGES_PIPELINED
# Flink otherwise gathers requests for slots for 20 ms, and then looks at them 50 ms later.
slot.request.max-interval: 0ms
slotmanager.requirement-check.delay: 0ms
# A task that asks for a partition just before it exists tries again after this. Stock: 100 ms.
taskmanager.network.request-backoff.initial: 5

# --- Planning. A repeated query skips it. Short-lived, because another client may alter a table.
sql-gateway.session.plan-cache.enabled: true
sql-gateway.session.plan-cache.ttl: 5min
# Otherwise a plan holds the table's files as they were, and misses later commits.
table.exec.iceberg.infer-source-parallelism: false

# --- Finished jobs are kept in memory instead of in files, and only the last few.
jobstore.type: Memory
jobstore.max-capacity: 50

# --- JVMs. Nearly all code runs briefly, in hundreds of short threads, so the optimising compiler would
# cost more than it gains. The TaskManager keeps it for loops over many rows, which get there although
# it waits a hundred times as long as usual. The serial collector frees generated classes.
env.java.opts.jobmanager: -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:+UseTransparentHugePages
env.java.opts.sql-gateway: >-
  -Xms256m -Xmx768m -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:+UseTransparentHugePages
env.java.opts.taskmanager: >-
  -XX:+UseSerialGC -XX:+UseTransparentHugePages -XX:Tier4InvocationThreshold=500000
  -XX:Tier4MinInvocationThreshold=60000 -XX:Tier4CompileThreshold=1500000
  -XX:Tier4BackEdgeThreshold=2000000
