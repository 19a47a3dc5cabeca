package org.apache.iceberg.flink.sink;

import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.api.connector.sink2.CommitterInitContext;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SupportsCommitter;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.connector.sink2.CommittableMessage;
import org.apache.flink.streaming.api.connector.sink2.SupportsPreCommitTopology;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.table.data.RowData;
import org.apache.iceberg.io.WriteResult;

/**
 * Iceberg's sink without its writer. The operators that commit are Iceberg's own, with the same ids
 * and state, so either sink restores what the other has saved.
 *
 * <p>It is in Iceberg's package, because neither building that sink nor its commits are public.
 */
public abstract class SinkWithOwnWriter
    implements Sink<RowData>,
        SupportsCommitter<IcebergCommittable>,
        SupportsPreCommitTopology<WriteResult, IcebergCommittable> {
  private static final long serialVersionUID = 1L;

  private final IcebergSink stock;

  protected SinkWithOwnWriter(IcebergSink.Builder builder) {
    stock = builder.build();
  }

  @Override
  public final DataStream<CommittableMessage<IcebergCommittable>> addPreCommitTopology(
      DataStream<CommittableMessage<WriteResult>> results) {
    return stock.addPreCommitTopology(results);
  }

  @Override
  public final SimpleVersionedSerializer<WriteResult> getWriteResultSerializer() {
    return stock.getWriteResultSerializer();
  }

  @Override
  public final Committer<IcebergCommittable> createCommitter(CommitterInitContext context) {
    return stock.createCommitter(context);
  }

  @Override
  public final SimpleVersionedSerializer<IcebergCommittable> getCommittableSerializer() {
    return stock.getCommittableSerializer();
  }
}
