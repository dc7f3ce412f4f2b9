package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Zones, patterns and formats that differ from row to row, against Java's own. */
class CompiledArgumentsTest extends EngineFixture {
  record Event(Instant time, String zone) {}

  @Test
  void eachRowGetsItsOwnZone() {
    Random random = new Random(4);
    List<String> zones = ZoneId.getAvailableZoneIds().stream().sorted().toList();
    List<Event> events =
        Stream.generate(() ->
                new Event(
                    Instant.ofEpochSecond(random.nextInt()),
                    zones.get(random.nextInt(zones.size()))))
            .limit(3000)
            .toList();
    for (Row row :
        weir.createDataFrame(events, Event.class)
            .selectExpr(
                "unix_seconds(time)", "zone", "unix_seconds(from_utc_timestamp(time, zone))")
            .collectAsList()) {
      int offset =
          ZoneId.of(row.getString(1))
              .getRules()
              .getOffset(Instant.ofEpochSecond(row.getLong(0)))
              .getTotalSeconds();
      assertThat(row.getLong(2)).as(row.toString()).isEqualTo(row.getLong(0) + offset);
    }
  }

  @Test
  void morePatternsThanAreKeptStillMatch() {
    weir.conf().set("testing.batch.rows", 2);
    for (Row row :
        weir.sql(
                "SELECT s, p, regexp_replace(s, p, r), r FROM (SELECT string(id * 7919) AS s, string(id % 1500) || '|' || repeat('x', id % 3 * 90) || '3.' AS p, '<$0' || id % 5 AS r FROM range(4000))")
            .collectAsList()) {
      assertThat(row.getString(2))
          .isEqualTo(row.getString(0).replaceAll(row.getString(1), row.getString(3)));
    }
  }
}
