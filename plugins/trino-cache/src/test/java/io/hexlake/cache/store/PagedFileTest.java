package io.hexlake.cache.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.hexlake.cache.policy.Shadow;
import io.hexlake.cache.policy.TableName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** On Alluxio's real page store. */
class PagedFileTest {
  private static final int PAGE = 4096;
  private static final TableName TABLE = new TableName("ci.ty", "trips/é");

  @TempDir Path root;
  private final Random chance = new Random(1);
  private byte[] content = new byte[20 * PAGE + 17];
  private long now;
  private int requests;
  private Figures figures;
  private PageCache cache;

  @BeforeEach
  void start() {
    chance.nextBytes(content);
    open(root.resolve("cache"), 100 * PAGE);
  }

  @AfterEach
  void stop() {
    cache.close();
    figures.close();
  }

  private void open(Path folder, long capacity) {
    if (cache != null) {
      stop();
    }
    figures = new Figures("test", () -> new Shadow(Duration.ofDays(1), () -> now));
    cache = new PageCache(folder, capacity, PAGE, figures, () -> now);
  }

  /** Checks the bytes, and returns the number of requests to storage. */
  private int read(String location, boolean isCached, int position, int length) throws IOException {
    requests = 0;
    PagedFile file =
        new PagedFile(
            cache,
            figures,
            new PagedFile.Purpose(TABLE, 0, isCached),
            location,
            content.length,
            (from, buffer, offset, count) -> {
              requests++;
              System.arraycopy(content, (int) from, buffer, offset, count);
            });
    byte[] buffer = new byte[3 + length];
    file.readFully(position, buffer, 3, length);
    assertThat(Arrays.copyOfRange(buffer, 3, buffer.length))
        .isEqualTo(Arrays.copyOfRange(content, position, position + length));
    return requests;
  }

  private int readAll() throws IOException {
    return read("s3://a/file", true, 0, content.length);
  }

  private List<Path> pageFiles() throws IOException {
    try (Stream<Path> paths = Files.walk(root)) {
      return paths.filter(Files::isRegularFile).sorted().toList();
    }
  }

  @Test
  void anyRangeIsRightWhileASmallCacheEvicts() throws IOException {
    open(root.resolve("small"), 8 * PAGE);
    long wanted = 0;
    for (int round = 0; round < 1000; round++) {
      int position = chance.nextInt(content.length + 1);
      int length = Math.min(chance.nextInt(4 * PAGE), content.length - position);
      read("s3://a/file", true, position, length);
      wanted += length;
    }
    TableFigures table = figures.of(TABLE);
    assertThat(table.getBytesFromCache())
        .isPositive()
        .isEqualTo(wanted - table.getBytesFromStorage());
    assertThat(table.getEvictions()).isPositive();
    assertThat(table.getCachedBytes())
        .isEqualTo(pageFiles().stream().mapToLong(path -> path.toFile().length()).sum())
        .isLessThanOrEqualTo(8 * PAGE);
  }

  @Test
  void aScanFlushesNoPageThatWasReadTwiceButNewerFavouritesDo() throws IOException {
    open(root.resolve("small"), 10 * PAGE);
    assertThat(List.of(readTwoPages("hot"), readTwoPages("hot"))).containsExactly(1, 0);
    read("s3://a/scan", true, 0, content.length);
    assertThat(readTwoPages("hot")).isZero();
    for (int day = 0; day < 10; day++) {
      assertThat(List.of(readTwoPages("day" + day), readTwoPages("day" + day)))
          .containsExactly(1, 0);
    }
    assertThat(readTwoPages("hot")).isEqualTo(1);
  }

  private int readTwoPages(String name) throws IOException {
    return read("s3://a/" + name, true, 0, 2 * PAGE);
  }

  @Test
  void missingPagesComeInOneRequestAndStayAcrossARestart() throws IOException {
    read("s3://a/file", true, 5 * PAGE, 1);
    assertThat(readAll()).isEqualTo(2);
    open(root.resolve("cache"), 100 * PAGE);
    assertThat(figures.all().get(TABLE).getCachedBytes()).isGreaterThan(content.length);
    assertThat(readAll()).isZero();
  }

  @Test
  void anotherBucketOrLengthIsAnotherFile() throws IOException {
    readAll();
    chance.nextBytes(content);
    assertThat(read("s3://b/file", true, 0, content.length)).isEqualTo(1);
    content = Arrays.copyOf(content, content.length - 1);
    assertThat(readAll()).isEqualTo(1);
  }

  @Test
  void aBypassStoresNothingAndTellsTheShadow() throws IOException {
    read("s3://a/file", false, PAGE - 1, 2);
    assertThat(pageFiles()).isEmpty();
    assertThat(figures.of(TABLE).getBytesBypassed()).isEqualTo(2);
    assertThat(figures.of(TABLE).getWorkingSetBytes()).isEqualTo(2 * PAGE);
  }

  @Test
  void damagedPagesAreReadAgainAndReplaced() throws IOException {
    readAll();
    List<Path> pages = pageFiles();
    byte[] flipped = Files.readAllBytes(pages.get(0));
    flipped[100] ^= 1;
    Files.write(pages.get(0), flipped);
    Files.write(pages.get(1), new byte[10]);
    Files.delete(pages.get(2));
    Files.write(pages.get(3), Files.readAllBytes(pages.get(4)));
    assertThat(readAll()).isPositive();
    assertThat(cache.damagedPages()).isEqualTo(4);
    assertThat(readAll()).isZero();
  }

  @Test
  void anUnusableFolderCostsOnlySpeedUntilItIsMended() throws IOException {
    Path obstacle = Files.createFile(root.resolve("obstacle"));
    open(obstacle.resolve("cache"), 100 * PAGE);
    assertThat(readAll() + readAll()).isEqualTo(2);
    assertThat(cache.problem()).isPresent();
    Files.delete(obstacle);
    now += 60_000;
    assertThat(readAll() + readAll()).isEqualTo(1);
    assertThat(cache.problem()).isEmpty();
  }

  @Test
  void aFullDiskCostsOnlySpeed() throws IOException {
    readAll();
    List<Path> pages = pageFiles();
    for (Path page : pages) {
      Files.delete(page);
    }
    open(root.resolve("cache"), 100 * PAGE);
    for (Path page : pages) {
      Files.createSymbolicLink(page, Path.of("/dev/full"));
    }
    assertThat(readAll()).isEqualTo(1);
    assertThat(pages).anyMatch(page -> !Files.isSymbolicLink(page));
  }
}
