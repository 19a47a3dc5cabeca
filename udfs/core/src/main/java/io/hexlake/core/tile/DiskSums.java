package io.hexlake.core.tile;

/** Sums the counts around each cell of one tile: add all counts, finish, then read. */
interface DiskSums {
  /** Adds a count to the window with this index and to all longer ones. */
  void add(long cell, int firstWindow, int count);

  void finish();

  /** Writes one ring's sum for each window. */
  void read(int rank, int ringIndex, int[] sumByWindow);

  int ringSize(int rank, int ringIndex);
}
