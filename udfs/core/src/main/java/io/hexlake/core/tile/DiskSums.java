package io.hexlake.core.tile;

/** Sums the counts around each cell of one tile: add all counts, finish, then read. */
interface DiskSums {
  /** Adds to a quantity in the window with this index and in all longer ones. */
  void add(long cell, int quantity, int firstWindow, long amount);

  void finish();

  /** Writes one ring's sum for each layer. */
  void read(int rank, int ringIndex, long[] sumByLayer);

  int ringSize(int rank, int ringIndex);
}
