# The Flink session cluster that runs the pipeline, and its SQL Gateway.
# Hexlake adds addresses and ports, and restarts the services when this file changes.

# --- Size: with Trino, MinIO and PostgreSQL, everything stays under 8 GB.
parallelism.default: 2
taskmanager.numberOfTaskSlots: 4
taskmanager.memory.process.size: 3g
# Sorting and joining in batch runs. The rest of the heap goes to Parquet's write buffers.
taskmanager.memory.managed.size: 512m
taskmanager.memory.network.min: 192m
taskmanager.memory.network.max: 192m
jobmanager.memory.process.size: 1g

# --- JVMs. Only the TaskManager does long work. The others start faster, and leave it the cores,
# without the optimising compiler and with the simplest collector.
env.java.opts.jobmanager: -Xms64m -XX:TieredStopAtLevel=1 -XX:+UseSerialGC
env.java.opts.sql-gateway: -Xms64m -Xmx768m -XX:TieredStopAtLevel=1 -XX:+UseSerialGC
env.java.opts.taskmanager: -XX:+UseG1GC

# --- Execution
# No operator keeps a row that it was handed, so rows need not be copied between operators.
pipeline.object-reuse: true

# --- Failures
# A dead TaskManager is noticed in seconds, and a job that has no slots fails instead of hanging.
heartbeat.interval: 2s
heartbeat.timeout: 40s
slot.request.timeout: 2min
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

# --- Object storage, for staged files and service areas. The keys come from the environment.
s3.endpoint: ${s3_endpoint}
s3.endpoint.region: ${s3_region}
s3.path.style.access: true
s3.aws.credentials.provider: com.amazonaws.auth.EnvironmentVariableCredentialsProvider
