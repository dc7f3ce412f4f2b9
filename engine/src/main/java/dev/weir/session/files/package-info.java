/** How a session names and shows files: their paths, a schema given for them, empty folders. */
package dev.weir.session.files;
