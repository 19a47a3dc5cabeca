package io.hexlake.records;

/** What a field of a message can be to its event. */
public enum Part {
  TIME,
  LAT,
  LNG,
  ACTOR,
  PRODUCT,
  POINT,

  // These are members of a point that is an array, or GeoJSON. With a fifth, it is no point.
  FIRST_OF_POINT,
  SECOND_OF_POINT,
  FIFTH_OF_POINT
}
