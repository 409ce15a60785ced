/** The daemon's web server: when it runs, where, and what it is given. */
@NullMarked
package sluice.app.web;

import org.jspecify.annotations.NullMarked;
