/**
 * What a clause can see and gathers while it is analysed: names, groupings, subqueries and windows.
 */
package dev.weir.planner.scope;
