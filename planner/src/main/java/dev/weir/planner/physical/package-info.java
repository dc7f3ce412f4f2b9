/**
 * The plan that the runtime executes: immutable, serialisable data that refers to columns by
 * position, and to tables and parameters by slot, so that it can be prepared once and run many
 * times at once.
 */
package dev.weir.planner.physical;
