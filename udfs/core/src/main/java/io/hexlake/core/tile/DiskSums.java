package io.hexlake.core.tile;

/** Sums the counts around each cell of one tile: add all counts, finish, then read. */
interface DiskSums {
  /** Adds to a quantity in the window with this index and in all longer ones. */
  void add(long cell, int quantity, int firstWindow, long amount);

  void finish();

  /** Writes one ring's sum for each layer. */
  void read(int rank, int ringIndex, long[] sumByLayer);

  /**
   * Prepares to read many cells at once. Sets where each one's first layer will lie in the result
   * of {@link #readChosen}.
   */
  void choose(int[] ranks, int count, int[] places);

  /** One ring's sums for the chosen cells. They are valid until the next call. */
  long[] readChosen(int ringIndex);

  int ringSize(int rank, int ringIndex);
}
