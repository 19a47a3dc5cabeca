package io.hexlake.core.area;

import static io.hexlake.core.h3.NativeH3.H3;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.uber.h3core.util.LatLng;
import io.hexlake.core.h3.Tiles;
import java.util.List;
import org.junit.jupiter.api.Test;

class PolygonAreaTest {
  private final ServiceArea area =
      new PolygonArea(
          "POLYGON ((13.3 52.5, 13.5 52.5, 13.4 52.6, 13.3 52.5),"
              + " (13.39 52.52, 13.41 52.52, 13.4 52.54, 13.39 52.52))");

  @Test
  void holdsTheCellsThatH3FindsInThePolygon() {
    List<Long> expected =
        H3.polygonToCells(
            List.of(new LatLng(52.5, 13.3), new LatLng(52.5, 13.5), new LatLng(52.6, 13.4)),
            List.of(
                List.of(
                    new LatLng(52.52, 13.39), new LatLng(52.52, 13.41), new LatLng(52.54, 13.4))),
            9);
    assertThat(expected).hasSizeGreaterThan(500);
    assertThat(H3.gridDisk(H3.latLngToCell(52.55, 13.4, 9), 50))
        .filteredOn(cell -> area.within(Tiles.center(cell)).contains(cell))
        .containsExactlyInAnyOrderElementsOf(expected);
  }

  @Test
  void knowsWhichTilesItMisses() {
    assertThat(area.within(Tiles.center(H3.latLngToCell(52.55, 13.4, 9))).isEmpty()).isFalse();
    assertThat(area.within(Tiles.center(H3.latLngToCell(48.1, 11.6, 9))).isEmpty()).isTrue();
  }

  @Test
  void refusesWhatHasNoInside() {
    assertThatThrownBy(() -> new PolygonArea("POINT (1 2)"))
        .hasMessageContaining("must be a POLYGON");
  }
}
