package dev.weir.memory;

import static dev.weir.core.Sizes.KIB;
import static dev.weir.core.Sizes.MIB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.core.Faults;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class MemoryPoolTest {
  static Stream<SystemMemory> systems() {
    return Stream.of(SystemMemory.forThisSystem(), new MallocMemory());
  }

  @ParameterizedTest
  @MethodSource("systems")
  void pagesKeepTheirBytesAndStayWithinTheLimit(SystemMemory system) {
    SplittableRandom random = new SplittableRandom(1);
    try (MemoryPool pool = new MemoryPool(16 * MIB, Faults.NONE, system)) {
      Reservation holder = pool.budget("query").reservation("holder");
      List<Page> live = new ArrayList<>();
      for (int step = 0; step < 2000; step++) {
        long size = 1 + random.nextLong(1L << random.nextInt(4, 24));
        while (pool.usedBytes() + Page.sizeFor(size) > pool.limit()) {
          Page page = live.remove(random.nextInt(live.size()));
          assertThat(Raw.getLong(page.address())).isEqualTo(page.address());
          assertThat(Raw.getLong(page.address() + page.size() - 8)).isEqualTo(page.size());
          page.close();
        }
        Page page = holder.allocate(size);
        Raw.putLong(page.address(), page.address());
        Raw.putLong(page.address() + page.size() - 8, page.size());
        live.add(page);
        assertThat(page.size()).isGreaterThanOrEqualTo(size);
        assertThat(pool.usedBytes()).isEqualTo(live.stream().mapToLong(Page::size).sum());
        assertThat(pool.usedBytes() + pool.spareBytes()).isLessThanOrEqualTo(pool.limit());
      }
    }
  }

  @Test
  void aRefusalChangesNothingAndNamesTheLargestHolder() {
    try (MemoryPool pool = new MemoryPool(4 * MIB)) {
      Budget budget = pool.budget("query");
      budget.reservation("the join").allocate(3 * MIB);
      assertThatThrownBy(() -> budget.reservation("the sort").allocate(2 * MIB))
          .hasMessageContainingAll(
              "[OUT_OF_MEMORY] the sort needs 2.0 MiB", "the join 3.0 MiB", "`memory`");
      assertThat(pool.usedBytes()).isEqualTo(3 * MIB);
    }
  }

  @Test
  void aBudgetOverItsCapSpillsItselfAndNobodyElse() {
    try (MemoryPool pool = new MemoryPool(16 * MIB)) {
      Budget capped = pool.budget("capped", 2 * MIB);
      Holder other = new Holder(pool.budget("other"), 8 * MIB);
      Holder own = new Holder(capped.sibling("result"), MIB);
      capped.reservation("table").allocate(2 * MIB);
      assertThat(own.spillableBytes()).isZero();
      assertThat(other.spillableBytes()).isEqualTo(8 * MIB);
      assertThatThrownBy(() -> capped.reservation("more").allocate(1))
          .hasMessageContaining("`query.memory`");
    }
  }

  @Test
  void aFullPoolAsksAnotherBudgetToSpill() {
    try (MemoryPool pool = new MemoryPool(4 * MIB)) {
      Holder other = new Holder(pool.budget("other"), 3 * MIB);
      pool.budget("query").reservation("table").allocate(2 * MIB);
      assertThat(other.spillableBytes()).isZero();
    }
  }

  @Test
  void closingABudgetFreesItsPagesOnce() {
    try (MemoryPool pool = new MemoryPool(4 * MIB)) {
      Budget budget = pool.budget("query");
      Reservation holder = budget.reservation("holder");
      Page page = holder.allocate(64 * KIB);
      budget.close();
      page.close();
      assertThat(pool.usedBytes()).isZero();
      assertThat(pool.spareBytes()).isEqualTo(64 * KIB);
      assertThatThrownBy(() -> holder.allocate(1)).hasMessageContaining("[CLOSED]");
    }
  }

  @Test
  void trimmingReturnsOnlyPagesThatStayedIdle() {
    try (MemoryPool pool = new MemoryPool(4 * MIB)) {
      Reservation holder = pool.budget("query").reservation("holder");
      holder.allocate(MIB).close();
      pool.trim();
      holder.allocate(MIB).close();
      pool.trim();
      assertThat(pool.spareBytes()).isEqualTo(MIB);
      pool.trim();
      assertThat(pool.spareBytes()).isZero();
    }
  }

  @ParameterizedTest
  @MethodSource("systems")
  void theCheckedModeCatchesOverrunsAndFreedPages(SystemMemory system) {
    try (MemoryPool pool = new MemoryPool(4 * MIB, Faults.NONE, system)) {
      Reservation holder = pool.budget("query").reservation("holder");
      Page page = holder.allocate(64 * KIB);
      holder.allocate(64 * KIB);
      assertThatThrownBy(() -> Raw.getLong(page.address() + page.size() - 4))
          .hasMessageContaining("outside");
      assertThatThrownBy(() -> Raw.zero(page.address() - 1, 8)).hasMessageContaining("outside");
      page.close();
      assertThatThrownBy(() -> Raw.getByte(page.address())).hasMessageContaining("outside");
    }
  }

  @Test
  void aQuotaGetsBackWhatItsChildrenTook() {
    Quota engine = new Quota(100);
    Quota query = engine.child(60);
    assertThat(query.child(1000).tryTake(30)).isTrue();
    assertThat(query.tryTake(31)).isFalse();
    assertThat(engine.tryTake(71)).isFalse();
    query.close();
    assertThat(engine.tryTake(100)).isTrue();
  }

  private static final class Holder implements Spillable {
    private final Page page;
    private boolean spilled;

    Holder(Budget budget, long bytes) {
      page = budget.reservation("pages").allocate(bytes);
      budget.register(this);
    }

    @Override
    public long spillableBytes() {
      return spilled ? 0 : page.size();
    }

    @Override
    public boolean isFilledByCurrentThread() {
      return false;
    }

    @Override
    public void spill(long bytes) {
      spilled = true;
      page.close();
    }
  }
}
