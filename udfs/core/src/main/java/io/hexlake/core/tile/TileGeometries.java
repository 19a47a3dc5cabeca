package io.hexlake.core.tile;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.hexlake.core.h3.CellBits;

/** One bounded cache of tile geometry for all tasks of a process. */
final class TileGeometries {
  static final long MAX_BYTES = 96L << 20;

  private record Key(long center, int reach) {}

  private static final LoadingCache<Key, TileGeometry> CACHE =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(MAX_BYTES)
          .<Key, TileGeometry>weigher((key, geometry) -> geometry.weightInBytes())
          .build(TileGeometries::build);

  private TileGeometries() {}

  static TileGeometry get(long tileCenter, int reach) {
    return CACHE.get(new Key(tileCenter, reach));
  }

  static long cachedBytes() {
    CACHE.cleanUp();
    return CACHE.asMap().values().stream().mapToLong(TileGeometry::weightInBytes).sum();
  }

  private static TileGeometry build(Key key) {
    if (!CellBits.isValid(key.center)) {
      throw new IllegalArgumentException("Invalid tile: %d is no H3 cell".formatted(key.center));
    }
    return FlatTile.isFlat(key.center, key.reach)
        ? new FlatTile(key.center, key.reach)
        : new CurvedTile(key.center, key.reach);
  }
}
