package io.hexlake.queries.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PlanKeysTest {
  private static final String QUERY = "-- a comment\n (select * from t)";
  private final PlanKeys keys = new PlanKeys();

  @Test
  void aPlanIsReusedUntilTheSessionChanges() {
    String first = keys.of(QUERY);
    assertThat(keys.of("SELECT NOW()")).isNotEqualTo(keys.of("SELECT NOW()"));
    assertThat(keys.of(QUERY)).isEqualTo(first).startsWith(QUERY);
    assertThat(keys.of("USE other")).isEqualTo("USE other");
    assertThat(keys.of(QUERY)).isNotEqualTo(first).isEqualTo(keys.of(QUERY));
  }

  @Test
  void aViewMayHideTheTime() {
    keys.of("CREATE TEMPORARY VIEW t AS SELECT CURRENT_TIMESTAMP");
    assertThat(keys.of(QUERY)).isNotEqualTo(keys.of(QUERY));
  }
}
