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
import org.locationtech.jts.geom.Envelope;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.geom.Location;
import org.locationtech.jts.geom.Polygonal;
import org.locationtech.jts.index.strtree.STRtree;
import org.locationtech.jts.io.ParseException;
import org.locationtech.jts.io.WKTReader;

/**
 * The cells whose centres lie in some polygons. Edges are straight in longitude and latitude, as in
 * GeoJSON. Cells are tested when first asked for, so an area may be of any size.
 */
public final class PolygonArea implements ServiceArea {
  /** About 64 MB of masks, which cover 38 million cells. */
  private static final int MAX_CACHED_TILES = 16_000;

  private static final int RECENT_BITS = 13;
  private static final long GOLDEN_RATIO = 0x9e3779b97f4a7c15L;

  /**
   * A locator for each polygon, because one for all would cross every city at a point's latitude.
   */
  private final STRtree locators = new STRtree();

  private final LoadingCache<Long, LazyMask> masks =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumSize(MAX_CACHED_TILES)
          .build(LazyMask::new);

  /** In front of that cache, which is too slow to ask for each event. Threads may race here too. */
  private final LazyMask[] recent = new LazyMask[1 << RECENT_BITS];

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
    for (int number = 0; number < geometry.getNumGeometries(); number++) {
      Geometry polygon = geometry.getGeometryN(number);
      locators.insert(polygon.getEnvelopeInternal(), new IndexedPointInAreaLocator(polygon));
    }
    locators.build();
  }

  private boolean covers(LatLng place) {
    Coordinate point = new Coordinate(place.lng, place.lat);
    for (Object locator : locators.query(new Envelope(point))) {
      if (((PointOnGeometryLocator) locator).locate(point) != Location.EXTERIOR) {
        return true;
      }
    }
    return false;
  }

  @Override
  public TileMask within(long tileCenter) {
    int place = (int) ((tileCenter * GOLDEN_RATIO) >>> (Long.SIZE - RECENT_BITS));
    LazyMask mask = recent[place];
    if (mask == null || mask.center != tileCenter) {
      mask = masks.get(tileCenter);
      recent[place] = mask;
    }
    return mask;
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
        cells[slot] = covers(H3.cellToLatLng(cell)) ? INSIDE : OUTSIDE;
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
