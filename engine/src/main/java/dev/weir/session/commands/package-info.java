/** The statements that make, change, drop and describe schemas, tables, views and functions. */
package dev.weir.session.commands;
