/** Benchmarks of Weir beside its peers. {@code bench/run} starts them. */
package dev.weir.bench;
