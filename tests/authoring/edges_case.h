/* What the filter that `new-plugin` writes must give, worked out in doubles. */
#ifndef TESTS_AUTHORING_EDGES_CASE_H
#define TESTS_AUTHORING_EDGES_CASE_H

/* `command` is Bash that starts the operation, and lacks only its input and output. It is run on
 * images of each type, and of one to four channels. */
void assert_finds_edges(const char *command);

#endif
