/**
 * What users add to a catalog: schemas, views, tables of files and functions; and how a warehouse
 * stores it.
 */
package dev.weir.session.warehouse;
