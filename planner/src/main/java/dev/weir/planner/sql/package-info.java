/** Reads SQL text into the syntax that DataFrame calls also build. */
package dev.weir.planner.sql;
