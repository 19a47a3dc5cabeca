package io.hexlake.records;

import java.io.Serializable;
import java.util.List;
import java.util.Map;

/**
 * How a side's events are found in its messages, whatever their format.
 *
 * @param paths such as {@code loc.coordinates[0]}. A part without one, or with an empty one, is not
 *     read. A point takes the place of latitude and longitude
 * @param isLatitudeFirst in a point
 */
public record Reading(
    Map<Part, String> paths, boolean isLatitudeFirst, EventTimes times, List<Measure> measures)
    implements Serializable {}
