"""The versions that run together. The POMs pin the jars' own."""

FLINK = "2.1.3"
ICEBERG = "1.12.0"
TRINO = "476"
KAFKA = "4.2.1"
FLINK_JDBC = "4.0.0-2.0"
FLINK_JAVA = 17
TRINO_JAVA = 25

MINIO_PACKAGE = "minio-server=2025.01.20"
POSTGRES_PACKAGE = "postgresql=18"
MAVEN_PACKAGE = "maven=3.9"

# Maven coordinates, by the folder of the Flink distribution that they go to. Every connector is in
# lib/: a native library loads once per class loader, and jars sent with each job leak Metaspace.
FLINK_JARS = {
    "lib": (
        f"org.apache.iceberg:iceberg-flink-runtime-2.1:{ICEBERG}",
        f"org.apache.iceberg:iceberg-aws-bundle:{ICEBERG}",
        "org.apache.hadoop:hadoop-client-api:3.4.1",
        "org.apache.hadoop:hadoop-client-runtime:3.4.1",
        "commons-logging:commons-logging:1.2",
        "org.postgresql:postgresql:42.7.7",
        f"org.apache.kafka:kafka-clients:{KAFKA}",
        f"org.apache.flink:flink-connector-jdbc-core:{FLINK_JDBC}",
        f"org.apache.flink:flink-connector-jdbc-postgres:{FLINK_JDBC}",
    ),
    "opt": (f"org.apache.flink:flink-sql-gateway:{FLINK}",),
    "plugins/s3-fs-hadoop": ("org.apache.flink:flink-s3-fs-hadoop:2.1.1",),
}

TRINO_SERVER = f"io.trino:trino-server-core:{TRINO}:tar.gz"
TRINO_CLI = f"io.trino:trino-cli:{TRINO}:jar:executable"
TRINO_ICEBERG = f"io.trino:trino-iceberg:{TRINO}:zip"

KAFKA_BROKER = f"org.apache.kafka:kafka_2.13:{KAFKA}"
KAFKA_LOGGING = "org.slf4j:slf4j-simple:1.7.36"

LEAFLET = "org.webjars.npm:leaflet:1.9.4"
