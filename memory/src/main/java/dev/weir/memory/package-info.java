/**
 * All of an engine's native memory. A {@link dev.weir.memory.MemoryPool} holds the hard limit, a
 * {@link dev.weir.memory.Budget} is one query's share, and a {@link dev.weir.memory.Reservation} is
 * one named holder of {@link dev.weir.memory.Page}s. {@link dev.weir.memory.Raw} reads and writes
 * them.
 */
package dev.weir.memory;
