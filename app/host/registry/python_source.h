/* What the text of a Python file tells, without running it. */
#pragma once

#include <glib.h>
#include <stdbool.h>

bool vlp_path_is_python(const char *path);
/* Whether it mentions voxloupe, and has a line that starts with the decorator `operation`. Other
 * scripts and modules may then lie in a folder of plugins, and are left alone. */
bool vlp_python_source_is_plugin(const char *path);
/* To a list of one file's path, adds those of the modules in its folder or below that it imports,
 * however indirectly. */
void vlp_python_source_add_imports(GPtrArray *files);
