/**
 * A cluster on PostgreSQL. Each controller's home has two daemons: the controller, which leads or stands by, and the
 * agent, which serves the machine's commands and nodes through whichever controller leads. So neither notices when the
 * controller beside them dies or is paused.
 */
@NullMarked
package sluice.app.failover;

import org.jspecify.annotations.NullMarked;
