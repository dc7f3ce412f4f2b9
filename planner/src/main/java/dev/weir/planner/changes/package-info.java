/** Writes statements that change a table as queries of what to do with each row. */
package dev.weir.planner.changes;
