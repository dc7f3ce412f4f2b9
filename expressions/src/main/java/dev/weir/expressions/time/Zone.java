package dev.weir.expressions.time;

import dev.weir.core.Inert;
import dev.weir.core.SettingParsers;
import dev.weir.core.Settings;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.memory.Raw;
import dev.weir.vectors.Values;
import java.io.Serializable;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A time zone, whose offsets are looked up in a table with no objects. Immutable.
 *
 * <p>Casts are added from many places as a query is analysed, so the session's zone is bound to the
 * thread meanwhile, and each call that depends on it keeps it. Rows are computed in the zone of
 * their call, whatever the session has been set to since.
 */
public final class Zone implements Serializable {
  private static final long serialVersionUID = 1;

  public static final Zone UTC = new Zone(ZoneId.of("UTC"));

  private static final ScopedValue<Zone> CURRENT = ScopedValue.newInstance();

  /** Those whose clocks change, of which there are some hundreds. */
  private static final Map<ZoneId, Zone> REGIONS = new ConcurrentHashMap<>();

  /** Time is cut into spans of 2 to this power microseconds, which is 51 days. */
  private static final int SPAN_BITS = 42;

  private static final int SPANS = 2048;

  /** The table ends in the year 2112. Later times are left to the JDK. */
  private static final long END = (SPANS / 2L) << SPAN_BITS;

  private final ZoneId id;

  /** What the session calls it. */
  private final transient String name;

  /**
   * For each period between changes of the clocks: the seconds ahead of UTC, and the instant and
   * the local time that end it.
   */
  private final transient int[] offsets;

  private final transient long[] ends;
  private final transient long[] localEnds;

  /** For each span, the first period that it may touch. A fixed zone has none. */
  private final transient short[] firstPeriods;

  private Zone(ZoneId id) {
    this.id = id;
    name = id.getId();
    ZoneRules rules = id.getRules();
    List<ZoneOffsetTransition> changes = new ArrayList<>();
    for (ZoneOffsetTransition next = rules.nextTransition(Values.instant(Long.MIN_VALUE));
        next != null && Values.micros(next.getInstant()) < END + Days.MICROS;
        next = rules.nextTransition(next.getInstant())) {
      changes.add(next);
    }
    offsets = new int[changes.size() + 1];
    ends = new long[offsets.length];
    localEnds = new long[offsets.length];
    offsets[0] = rules.getOffset(Values.instant(Long.MIN_VALUE)).getTotalSeconds();
    for (int at = 0; at < changes.size(); at++) {
      offsets[at + 1] = changes.get(at).getOffsetAfter().getTotalSeconds();
      ends[at] = Values.micros(changes.get(at).getInstant());
      localEnds[at] = ends[at] + Math.max(offsets[at], offsets[at + 1]) * Days.SECOND;
    }
    ends[changes.size()] = localEnds[changes.size()] = Long.MAX_VALUE;
    firstPeriods = new short[changes.isEmpty() ? 0 : SPANS];
    for (int span = 1, period = 0; span < firstPeriods.length; span++) {
      // The margin of a day lets local times use the same spans.
      while (ends[period] < ((long) span << SPAN_BITS) - END - Days.MICROS) {
        period++;
      }
      firstPeriods[span] = (short) period;
    }
  }

  private Zone(Zone same, String name) {
    this.name = name;
    id = same.id;
    offsets = same.offsets;
    ends = same.ends;
    localEnds = same.localEnds;
    firstPeriods = same.firstPeriods;
  }

  public static Zone of(ZoneId id) {
    if (id.equals(UTC.id)) {
      return UTC;
    }
    return id.getRules().isFixedOffset() ? new Zone(id) : REGIONS.computeIfAbsent(id, Zone::new);
  }

  public static Zone of(Settings settings) {
    Zone zone = of(settings.get(Settings.TIME_ZONE));
    return zone.isDefault()
        ? zone
        : new Zone(zone, settings.text(Settings.TIME_ZONE.key()).orElseThrow());
  }

  /** Finds a zone by a name that a user wrote. */
  public static Zone named(String name) {
    try {
      return of(SettingParsers.zone(name));
    } catch (IllegalArgumentException e) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT,
          "'" + Inert.shorten(name) + "' is not " + e.getMessage() + ".");
    }
  }

  /** Returns the zone that is bound to this thread, or else UTC. */
  public static Zone current() {
    return CURRENT.orElse(UTC);
  }

  /** Does some work with this as the {@link #current} zone. */
  public <T> T bind(Supplier<T> work) {
    return equals(current()) ? work.get() : ScopedValue.where(CURRENT, this).call(work::get);
  }

  public ZoneId id() {
    return id;
  }

  /** Returns whether this is the default zone, for which calls have forms that look nothing up. */
  public boolean isDefault() {
    return equals(UTC);
  }

  /** Returns the seconds that the clocks are ahead of UTC at an instant. */
  public int offset(long instant) {
    if (firstPeriods.length == 0) {
      return offsets[0];
    }
    return instant < END
        ? offsets[period(instant, ends)]
        : id.getRules().getOffset(Values.instant(instant)).getTotalSeconds();
  }

  /**
   * Returns the offset at a local time. For one that is skipped or repeated, it is that before the
   * change.
   */
  public int offsetOfLocal(long local) {
    if (firstPeriods.length == 0) {
      return offsets[0];
    }
    return local < END
        ? offsets[period(local, localEnds)]
        : id.getRules()
            .getOffset(LocalDateTime.ofInstant(Values.instant(local), ZoneOffset.UTC))
            .getTotalSeconds();
  }

  /** Like {@link #offsetOfLocal(long)}, but a repeated time keeps an offset that it can have. */
  public int offsetOfLocal(long local, int preferred) {
    return offset(local - preferred * Days.SECOND) == preferred ? preferred : offsetOfLocal(local);
  }

  private int period(long time, long[] bounds) {
    int period = firstPeriods[(int) Math.max(0, (time >> SPAN_BITS) + SPANS / 2)];
    // One change in a span is usual, and a branch on it would be hard to predict.
    period += time >= bounds[period] ? 1 : 0;
    while (time >= bounds[period]) {
      period++;
    }
    return period;
  }

  /**
   * Returns the whole seconds since 1970 that the clocks show, which unlike microseconds cannot
   * overflow.
   */
  public long localSeconds(long instant) {
    return Math.floorDiv(instant, Days.SECOND) + offset(instant);
  }

  /** Returns the date that the clocks show. */
  public long day(long instant) {
    return Math.floorDiv(localSeconds(instant), Days.SECONDS);
  }

  /** Writes the instant at which a day starts, and returns whether a timestamp holds it. */
  public boolean putStartOfDay(long out, long day) {
    if (Math.abs(day) > Long.MAX_VALUE / Days.MICROS) {
      return false;
    }
    long midnight = day * Days.MICROS;
    int offset = offsetOfLocal(midnight);
    long start = midnight - offset * Days.SECOND;
    boolean isSkipped = offset(start) != offset && start < END;
    Raw.putLong(out, isSkipped ? ends[period(start, ends) - 1] : start);
    return start < 0 == midnight < 0 || Math.abs(day) <= 1;
  }

  /** Writes the instant of a local time, and returns whether a timestamp holds it. */
  public boolean putInstant(long out, long local) {
    return Days.putMoved(out, local, -offsetOfLocal(local));
  }

  /** Writes the local time of an instant, and returns whether a timestamp holds it. */
  public boolean putLocal(long out, long instant) {
    return Days.putMoved(out, instant, offset(instant));
  }

  private Object readResolve() {
    return of(id);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Zone that && id.equals(that.id);
  }

  @Override
  public int hashCode() {
    return id.hashCode();
  }

  @Override
  public String toString() {
    return name;
  }
}
