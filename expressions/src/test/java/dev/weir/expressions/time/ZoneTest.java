package dev.weir.expressions.time;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.vectors.Values;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ZoneTest {
  @Test
  void offsetsAreTheJdksAroundEveryChangeOfEveryZone() {
    List<String> wrong = new ArrayList<>();
    for (String name : ZoneId.getAvailableZoneIds()) {
      ZoneRules rules = ZoneId.of(name).getRules();
      Zone zone = Zone.named(name);
      List<Long> times = new ArrayList<>(List.of(Long.MIN_VALUE / 2, 0L, Long.MAX_VALUE / 2));
      for (ZoneOffsetTransition change =
              rules.nextTransition(Instant.parse("1700-01-01T00:00:00Z"));
          change != null && change.getDateTimeBefore().getYear() < 2115;
          change = rules.nextTransition(change.getInstant())) {
        for (ZoneOffset offset :
            List.of(ZoneOffset.UTC, change.getOffsetBefore(), change.getOffsetAfter())) {
          long time = (change.toEpochSecond() + offset.getTotalSeconds()) * Days.SECOND;
          times.addAll(List.of(time - 1, time));
        }
      }
      for (long time : times) {
        Instant instant = Values.instant(time);
        if (zone.offset(time) != rules.getOffset(instant).getTotalSeconds()
            || zone.offsetOfLocal(time)
                != rules
                    .getOffset(LocalDateTime.ofInstant(instant, ZoneOffset.UTC))
                    .getTotalSeconds()) {
          wrong.add(name + " " + instant);
        }
      }
    }
    assertThat(wrong).isEmpty();
  }
}
