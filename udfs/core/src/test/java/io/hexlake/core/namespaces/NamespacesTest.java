package io.hexlake.core.namespaces;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class NamespacesTest {
  private static Namespaces of(String json) throws IOException {
    return new Namespaces(json.getBytes(UTF_8));
  }

  @Test
  void theLongestPrefixDecides() throws IOException {
    Namespaces namespaces =
        of(
            """
            {"other": {"a": [1]}, "accept_back_ms": {"": 50, "van-x": null, "van": 10},
             "blocked": ["car"]}""");

    assertThat(namespaces.refusal("van", 10)).isNull();
    assertThat(namespaces.refusal("vans", 11)).isEqualTo("too_old");
    assertThat(namespaces.refusal("van-xl", 1_000_000)).isNull();
    assertThat(namespaces.refusal("cars", 50)).isNull();
    assertThat(namespaces.refusal("car", 50)).isEqualTo("blocked");
    assertThat(namespaces.refusal("car", 51)).isEqualTo("too_old");
    assertThat(namespaces.acceptsAll()).isFalse();
  }

  @Test
  void noLimitAndNoBlockAcceptsAll() throws IOException {
    assertThat(of("{\"accept_back_ms\": {\"\": null}, \"blocked\": []}").acceptsAll()).isTrue();
  }
}
