/**
 * Resolved plans. Every column has an id that is unique within its plan, held as the index of a
 * {@code ColumnRef}, so operations can be moved without renumbering anything.
 */
package dev.weir.planner.logical;
