/** Mail about jobs, through MailProg. */
@NullMarked
package sluice.controller.mail;

import org.jspecify.annotations.NullMarked;
