package org.apache.flink.runtime.source.coordinator;

import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.runtime.checkpoint.CheckpointCoordinator;

/** It is in Flink's package, which keeps a source's way to the checkpoints to itself. */
public final class HexlakeCheckpoints {
  private HexlakeCheckpoints() {}

  /** It does not wait for the pause between periodic ones. None is taken as the job stops. */
  public static void request(SplitEnumeratorContext<?> context) {
    if (context instanceof SourceCoordinatorContext<?> own) {
      CheckpointCoordinator checkpoints = own.getCoordinatorContext().getCheckpointCoordinator();
      if (checkpoints != null && checkpoints.isPeriodicCheckpointingStarted()) {
        var unused = checkpoints.triggerCheckpoint(false);
      }
    }
  }
}
