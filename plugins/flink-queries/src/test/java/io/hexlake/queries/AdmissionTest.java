package io.hexlake.queries;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AdmissionTest {
  private final Admission admission = new Admission(2);

  private static List<Boolean> admitted(Admission.Ticket... tickets) {
    return Arrays.stream(tickets).map(ticket -> ticket.admitted.isDone()).toList();
  }

  @Test
  void aSmallQueryDoesNotOvertakeALargeOne() {
    admission.resize(4);
    var first = admission.enter(3);
    var large = admission.enter(4);
    var small = admission.enter(1);
    assertThat(admitted(first, large, small)).containsExactly(true, false, false);
    admission.leave(first);
    assertThat(admitted(large, small)).containsExactly(true, false);
    admission.leave(large);
    assertThat(admitted(small)).containsExactly(true);
  }

  @Test
  void aQueryThatGivesUpOrANewWorkerLetsTheNextIn() {
    admission.resize(2);
    admission.enter(1);
    var large = admission.enter(2);
    var small = admission.enter(1);
    admission.leave(large);
    var last = admission.enter(2);
    assertThat(admitted(large, small, last)).containsExactly(false, true, false);
    admission.resize(4);
    assertThat(admitted(last)).containsExactly(true);
  }

  @Test
  void refusalsGiveTheNumbers() {
    admission.resize(1);
    assertThatThrownBy(() -> admission.enter(2))
        .hasMessageContaining("needs 2 slots, but the cluster has 1");
    IntStream.range(0, 3).forEach(number -> admission.enter(1));
    assertThatThrownBy(() -> admission.enter(1)).hasMessageContaining("full: 2 queries");
  }
}
