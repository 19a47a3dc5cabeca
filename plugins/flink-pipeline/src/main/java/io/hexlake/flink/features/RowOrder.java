package io.hexlake.flink.features;

/** How the rows of a file are laid out. */
enum RowOrder {
  /** By tile, product, minute and cell, for a stream. A block is one row group. */
  AS_COMPUTED(130_000, 130_000, "by-tile"),

  /**
   * For whole hours. Each block is sorted by cell, product and minute, and cut into row groups of
   * few cells, so that a query for one cell skips most of them.
   */
  BY_CELL(300_000, 100_000, "by-cell");

  /** 64 MB of floats. */
  private static final int MOST_VALUES_HELD = 16_200_000;

  private final int mostRowsOfABlock;
  final int mostRowsOfAGroup;

  /** Ends the files' names. sql/lake/maintenance/partition_files.sql reads it. */
  final String suffix;

  RowOrder(int mostRowsOfABlock, int mostRowsOfAGroup, String suffix) {
    this.mostRowsOfABlock = mostRowsOfABlock;
    this.mostRowsOfAGroup = mostRowsOfAGroup;
    this.suffix = suffix;
  }

  int mostRowsHeld(int columns) {
    return Math.min(mostRowsOfABlock, MOST_VALUES_HELD / columns);
  }
}
