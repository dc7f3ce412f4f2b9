/** Benchmarks of tables that change: lookups, streams of changes and snapshots. */
package dev.weir.bench.live;
