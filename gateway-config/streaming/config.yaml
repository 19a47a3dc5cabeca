# The Flink session cluster that runs the pipeline, and its SQL Gateway.
# Hexlake adds addresses and ports, and restarts the services when this file changes.

# --- Size: with Trino, MinIO and PostgreSQL, everything stays under 8 GB.
parallelism.default: 2
# A stream holds as many slots as its parallelism. The others are for batch runs and more streams.
taskmanager.numberOfTaskSlots: 8
taskmanager.memory.process.size: 3584m
# For sorting in batch runs, the buffers of a stream's windows, and RocksDB. The heap, which is the
# rest, holds a stream's state and Parquet's write buffers.
taskmanager.memory.managed.size: 1g
taskmanager.memory.network.min: 192m
taskmanager.memory.network.max: 192m
jobmanager.memory.process.size: 1g

# --- JVMs. Only the TaskManager does long work. The others start faster, and leave it the cores,
# without the optimising compiler and with the simplest collector.
# Pekko's clock ticks a fifth as often as usual, which only timeouts depend on.
env.java.opts.jobmanager: >-
  -Xms64m -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Dpekko.scheduler.tick-duration=50ms
env.java.opts.sql-gateway: -Xms64m -Xmx768m -XX:TieredStopAtLevel=1 -XX:+UseSerialGC
# The TaskManager takes the collector with the cheapest write barriers, and huge pages where the
# system gives them. Generated code is compiled however long it is. With one optimising thread among
# dozens of busy tasks, a job that starts behind a backlog would run unoptimised for minutes.
# Those threads wait ten times as long as usual for a method to prove hot, which a loop over rows
# does at once, and the code that only starts and ends jobs does not.
# An upload is checked by its signature or by TLS, so a checkpoint need not be hashed with MD5 too.
env.java.opts.taskmanager: >-
  -Dcom.amazonaws.services.s3.disablePutObjectMD5Validation=true
  -XX:+UseParallelGC -XX:+UseTransparentHugePages -XX:-DontCompileHugeMethods -XX:CICompilerCount=6
  -XX:-UseDynamicNumberOfCompilerThreads -XX:Tier4InvocationThreshold=50000
  -XX:Tier4MinInvocationThreshold=6000 -XX:Tier4CompileThreshold=150000
  -XX:Tier4BackEdgeThreshold=400000 -Dpekko.scheduler.tick-duration=50ms

# --- Execution
# No operator keeps a row that it was handed, so rows need not be copied between operators.
pipeline.object-reuse: true

# --- Latency of a stream. Its state is on the heap, which needs no serialising on each access,
# unless the state_backend setting says otherwise. `make bench NAME=latency` measures each of these.
# How often a topic's reader moves the watermark and asks the broker for silence. Stock: 200 ms.
pipeline.auto-watermark-interval: 100ms
# How long a record or watermark may wait in a half-empty buffer, at each of five hops. Stock: 100.
# The local cluster applies it to all jobs with one thread, so a session cannot change it.
execution.buffer-timeout.interval: 10ms

# --- Checkpoints of a stream
# Rows become visible at a checkpoint. Each one also adds a snapshot and a few small files.
execution.checkpointing.interval: 10s
# An unaligned barrier overtakes records, and could commit part of a minute.
execution.checkpointing.unaligned.enabled: false
# Few records in flight keep an aligned barrier quick behind a backlog.
taskmanager.network.memory.buffer-debloat.enabled: true
# Each task wakes for that. Stock: every 200 ms, over 20 samples.
taskmanager.network.memory.buffer-debloat.period: 1s
taskmanager.network.memory.buffer-debloat.samples: 4
# Key groups, and so the highest parallelism. Saved state fits only the value that it was made with.
pipeline.max-parallelism: 120

# --- Failures
# A stream tries again without end, and soon after a service is back.
restart-strategy.type: exponential-delay
restart-strategy.exponential-delay.max-backoff: 10s
# A dead TaskManager is noticed in seconds, and a job that has no slots fails instead of hanging.
heartbeat.interval: 2s
heartbeat.timeout: 40s
slot.request.timeout: 2min
# A cold TaskManager on a busy machine can take longer than the stock 10 s to accept fifty tasks.
pekko.ask.timeout: 1min
# A TaskManager waits for its JobManager for months, and finds it again quickly.
taskmanager.registration.timeout: 200d
cluster.registration.error-delay: 1s
cluster.registration.max-timeout: 2s

# --- Web UI
# Jobs come through the SQL Gateway, so nobody needs to upload a jar.
web.submit.enable: false
# Commands read their progress from here.
web.refresh-interval: 1s
metrics.fetcher.update-interval: 1s

# --- Prometheus. The JobManager and each TaskManager serve their own metrics.
metrics.reporter.prometheus.factory.class: >-
  org.apache.flink.metrics.prometheus.BoundPrometheusReporter$Factory

# --- Object storage, for checkpoints, staged files and service areas.
# The keys come from the environment, or with sdk_credentials from the AWS SDK.
s3.endpoint: ${s3_endpoint}
# By its long name, because Flink's tools nest the keys, and cannot put one below s3.endpoint.
fs.s3a.endpoint.region: ${s3_region}
s3.path.style.access: ${s3_path_style}
s3.aws.credentials.provider: ${flink_s3_provider}
# No object is ever changed, and not every store gives a reader the same ETag as a listing.
fs.s3a.change.detection.mode: none
# Fail soon, and leave the waiting to the restart strategy.
s3.attempts.maximum: 2
s3.retry.limit: 2
