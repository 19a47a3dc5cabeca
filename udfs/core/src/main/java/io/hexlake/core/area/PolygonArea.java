package io.hexlake.core.area;

import static io.hexlake.core.h3.NativeH3.H3;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import com.uber.h3core.util.LatLng;
import io.hexlake.core.h3.CellBits;
import io.hexlake.core.h3.Tiles;
import org.locationtech.jts.algorithm.locate.IndexedPointInAreaLocator;
import org.locationtech.jts.algorithm.locate.PointOnGeometryLocator;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.geom.Location;
import org.locationtech.jts.geom.Polygonal;
import org.locationtech.jts.io.ParseException;
import org.locationtech.jts.io.WKTReader;

/**
 * The cells whose centres lie in some polygons. Edges are straight in longitude and latitude, as in
 * GeoJSON. Cells are tested when first asked for, so an area may be of any size.
 */
public final class PolygonArea implements ServiceArea {
  /** About 64 MB of masks, which cover 38 million cells. */
  private static final int MAX_CACHED_TILES = 16_000;

  private final PointOnGeometryLocator locator;
  private final LoadingCache<Long, TileMask> masks =
      Caffeine.newBuilder().maximumSize(MAX_CACHED_TILES).build(LazyMask::new);

  /** Takes a POLYGON, or a MULTIPOLYGON whose parts do not overlap, as well-known text. */
  public PolygonArea(String wellKnownText) {
    Geometry geometry;
    try {
      geometry = new WKTReader().read(wellKnownText);
    } catch (ParseException e) {
      throw new IllegalArgumentException("Invalid service area: " + e.getMessage(), e);
    }
    if (!(geometry instanceof Polygonal)) {
      throw new IllegalArgumentException(
          "Invalid service area: a %s, but must be a POLYGON or MULTIPOLYGON"
              .formatted(geometry.getGeometryType()));
    }
    locator = new IndexedPointInAreaLocator(geometry);
  }

  @Override
  public TileMask within(long tileCenter) {
    return masks.get(tileCenter);
  }

  /** Threads may race to fill an entry, which is harmless: they write the same value. */
  private final class LazyMask implements TileMask {
    private static final byte UNKNOWN = 0;
    private static final byte INSIDE = 1;
    private static final byte OUTSIDE = 2;

    private final long center;
    private final byte[] cells = new byte[Tiles.SLOTS];
    private volatile Boolean empty;

    LazyMask(long center) {
      this.center = center;
    }

    @Override
    public boolean contains(long cell) {
      int slot = Tiles.slot(cell);
      if (cells[slot] == UNKNOWN) {
        LatLng point = H3.cellToLatLng(cell);
        int location = locator.locate(new Coordinate(point.lng, point.lat));
        cells[slot] = location == Location.EXTERIOR ? OUTSIDE : INSIDE;
      }
      return cells[slot] == INSIDE;
    }

    @Override
    public boolean isEmpty() {
      if (empty == null) {
        empty =
            H3.cellToChildren(Tiles.of(center), CellBits.resolution(center)).stream()
                .noneMatch(this::contains);
      }
      return empty;
    }
  }
}
