/**
 * Turns a logical plan into a physical one: drops the columns that nothing reads, binds the rest to
 * positions, and chooses how to join.
 */
package dev.weir.planner.lowering;
