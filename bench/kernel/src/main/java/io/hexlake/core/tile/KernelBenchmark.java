package io.hexlake.core.tile;

import static io.hexlake.core.h3.NativeH3.H3;

import io.hexlake.core.area.ServiceArea;
import io.hexlake.core.h3.Tiles;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;

/** One window of one tile. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Fork(1)
@Warmup(iterations = 3)
@Measurement(iterations = 5)
public class KernelBenchmark {
  private static final FeatureSet FEATURES =
      new FeatureSet("0,1,2,3,4,5,10,15,20", "1,2,4,8,16,32");
  private static final long WINDOW_END = 29_000_000;

  /** In the 32 minutes. A city's most popular product has 8,192. */
  @Param({"1", "8192"})
  public int counts;

  private final TileKernel kernel = new TileKernel(FEATURES);
  private long tile;
  private byte[] packed;
  private RunningSums sums;

  @Setup
  public void scatterCounts() {
    long center = Tiles.center(H3.latLngToCell(40.75, -73.98, 9));
    FlatTile geometry = new FlatTile(center, FEATURES.reach());
    sums = new RunningSums(FEATURES, geometry.shape()).reset(geometry);
    List<Long> cells = H3.gridDisk(center, 40);
    Random chance = new Random(1);
    int countsInTile = 0;
    CountPacker packer = new CountPacker();
    for (int number = 0; number < counts; number++) {
      long cell = cells.get(chance.nextInt(cells.size()));
      if (Tiles.of(cell) == Tiles.of(center)) {
        countsInTile++;
      }
      packer.add(WINDOW_END - 1 - number % 32, cell, 1);
      sums.add(cell, FeatureSet.COUNTS, 0, 1);
    }
    tile = Tiles.of(center);
    packed = packer.pack();
    checkKernel(countsInTile);
  }

  /** The smallest ring in the longest window has each count of the tile once, over 32 minutes. */
  private void checkKernel(int expected) {
    double[] total = {0};
    kernel.compute(
        tile, WINDOW_END, packed, ServiceArea.EVERYWHERE, (cell, values) -> total[0] += values[5]);
    if (32 * total[0] != expected) {
      throw new IllegalStateException("Expected " + expected + " counts, not " + 32 * total[0]);
    }
  }

  @Benchmark
  public void wholeTile(Blackhole sink) {
    kernel.compute(
        tile, WINDOW_END, packed, ServiceArea.EVERYWHERE, (cell, values) -> sink.consume(values));
  }

  /** It sums the same rows again and again, which is the same work each time. */
  @Benchmark
  public void runningSums() {
    sums.finish();
  }
}
