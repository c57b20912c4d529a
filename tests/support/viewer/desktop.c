#include "tests/support/viewer/desktop.h"

#include <signal.h>
#include <sys/wait.h>

enum { SCREEN_WIDTH = 1440, SCREEN_HEIGHT = 900, PATIENCE_S = 60, POLL_US = 10000 };
enum { DOUBLE_CLICK_US = 350000, DOUBLE_CLICK_REACH = 8 };

static struct {
    GPid server;
    json_t *trace;
    spot pointer, last_click;
    gint64 clicked_us;
} desktop;

bool desktop_is_possible(void) {
    g_autofree char *xvfb = g_find_program_in_path("Xvfb"),
                    *driver = g_find_program_in_path("xdotool");
    return xvfb && driver;
}

/* Xvfb keeps its screen in a file, and names its display once it is ready. */
int desktop_enter(void **state) {
    char *command[] = {"Xvfb",        "-displayfd", "1",        "-screen",   "0",
                       "1440x900x24", "-fbdir",     ".desktop", "-nolisten", "tcp",
                       "-noreset",    "-nocursor",  NULL};
    const int entered = workspace_enter(state);
    int output = -1;
    write_text(".desktop/trace", "");
    SUCCEEDS(g_spawn_async_with_pipes(NULL, command, NULL,
                                      G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
                                          G_SPAWN_STDERR_TO_DEV_NULL,
                                      NULL, NULL, &desktop.server, NULL, &output, NULL, &error));
    char display[16] = ":";
    FILE *announcement = fdopen(output, "r");
    REQUIRE(announcement && fgets(display + 1, sizeof display - 1, announcement), "%s",
            "Xvfb did not start");
    (void)fclose(announcement);
    g_autofree char *own = g_canonicalize_filename(".desktop", NULL);
    g_setenv("DISPLAY", g_strstrip(display), TRUE);
    g_setenv("XDG_STATE_HOME", own, TRUE);
    g_setenv("XDG_CACHE_HOME", own, TRUE);
    g_setenv("VOXLOUPE_TRACE", ".desktop/trace", TRUE);
    g_setenv("VOXLOUPE_PLUGIN_PATH", BUILD_FOLDER "/tests/plugins", TRUE);
    g_setenv("SDL_VIDEODRIVER", "x11", TRUE);
    return entered;
}

int desktop_leave(void **state) {
    kill(desktop.server, SIGTERM);
    waitpid(desktop.server, NULL, 0);
    g_clear_pointer(&desktop.trace, json_decref);
    return workspace_leave(state);
}

static bool xdotool(const char *words) {
    g_autofree char *line = g_strconcat("xdotool ", words, NULL), *output = NULL, *messages = NULL;
    int status = -1;
    SUCCEEDS(g_spawn_command_line_sync(line, &output, &messages, &status, &error));
    return status == 0;
}

static gint64 deadline_from_now(void) {
    return g_get_monotonic_time() + (gint64)PATIENCE_S * G_USEC_PER_SEC;
}

static bool pause_until(gint64 deadline) {
    g_usleep(POLL_US);
    return g_get_monotonic_time() < deadline;
}

const json_t *traced(const char *path) {
    g_auto(GStrv) keys = g_strsplit(path, "/", -1);
    const json_t *value = desktop.trace;
    for (char **key = keys; *key; key++)
        value = json_is_array(value) ? json_array_get(value, strtoul(*key, NULL, 10))
                                     : json_object_get(value, *key);
    return json_is_null(value) ? NULL : value;
}

double traced_number(const char *path) {
    const json_t *value = traced(path);
    REQUIRE(json_is_number(value) || json_is_boolean(value), "the trace has no number at %s", path);
    return json_is_boolean(value) ? json_is_true(value) : json_number_value(value);
}

const char *traced_text(const char *path) {
    return json_is_string(traced(path)) ? json_string_value(traced(path)) : "";
}

static bool has_caught_up(bool may_run) {
    json_decref(desktop.trace);
    desktop.trace = json_load_file(".desktop/trace", 0, NULL);
    const bool is_waiting = may_run && strcmp(traced_text("stage"), "Waiting") == 0;
    return desktop.trace && traced_number("mouse/0") == desktop.pointer.x &&
           traced_number("mouse/1") == desktop.pointer.y && traced_number("settled") &&
           (!traced_number("busy") || is_waiting);
}

static void await_answer(bool may_run) {
    for (const gint64 deadline = deadline_from_now(); !has_caught_up(may_run);)
        REQUIRE(pause_until(deadline), "%s", "the viewer never came to rest");
}

void await_rest(void) {
    await_answer(false);
}

void await_traced(const char *path, const char *words) {
    for (const gint64 deadline = deadline_from_now();
         (has_caught_up(true), !strstr(traced_text(path), words));)
        REQUIRE(pause_until(deadline), "%s is '%s', without '%s'", path, traced_text(path), words);
}

void await_widget(const char *name) {
    for (const gint64 deadline = deadline_from_now(); !has_caught_up(true) || !has_widget(name);)
        REQUIRE(pause_until(deadline), "the widget '%s' never came", name);
}

/* X keeps events in order, so a viewer that has seen the pointer arrive has seen the words' too.
 * SDL sleeps through a jump of the pointer, so the last pixel is a movement. */
static void perform_and_point(const char *words, spot place) {
    g_autofree char *line =
        g_strdup_printf("%s mousemove %d %d mousemove_relative 0 1", words, place.x, place.y - 1);
    assert_true(xdotool(line));
    desktop.pointer = place;
    await_answer(true);
}

void point_at(spot place) {
    perform_and_point("", place);
}

void perform(const char *format, ...) {
    va_list list;
    va_start(list, format);
    g_autofree char *words = g_strdup_vprintf(format, list);
    va_end(list);
    assert_true(xdotool(words));
    point_at((spot){desktop.pointer.x ^ 1, desktop.pointer.y});
}

void enter_text(const char *text) {
    perform("type --delay 0 '%s'", text);
    perform("key Return");
}

process viewer_start(const char *arguments) {
    write_text(".desktop/trace", "");
    const process viewer = program_start(arguments);
    for (const gint64 deadline = deadline_from_now();
         (has_caught_up(true), !desktop.trace) ||
         !xdotool("search --onlyvisible --name Voxloupe windowfocus");)
        REQUIRE(pause_until(deadline), "%s", "the window never opened");
    point_at((spot){SCREEN_WIDTH / 2, SCREEN_HEIGHT - 4});
    return viewer;
}

void viewer_quit(process *viewer) {
    assert_true(xdotool("key ctrl+q"));
    siginfo_t ended = {0};
    for (const gint64 deadline = deadline_from_now();
         waitid(P_PID, (id_t)viewer->id, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 &&
         !ended.si_pid;)
        REQUIRE(pause_until(deadline), "%s", "the viewer did not quit");
    assert_int_equal(process_end(viewer), 0);
}

void click_to_end(const char *name, process *viewer) {
    point_at(widget_spot(name, 0.5));
    assert_true(xdotool("click --delay 0 1"));
    assert_int_equal(process_end(viewer), 0);
}

void viewer_discard(process *viewer) {
    perform("key ctrl+q");
    click_to_end("Discard", viewer);
}

bool has_widget(const char *name) {
    return json_object_get(traced("widgets"), name);
}

spot widget_spot(const char *name, double across) {
    const json_t *corners = json_object_get(traced("widgets"), name);
    double left, top, right, bottom;
    REQUIRE(corners && json_unpack((json_t *)corners, "[FFFF]", &left, &top, &right, &bottom) == 0,
            "there is no widget '%s'", name);
    return (spot){(int)(left + across * (right - left)), (int)((top + bottom) / 2)};
}

static void get_ready_to_press(spot place) {
    if (abs(place.x - desktop.last_click.x) + abs(place.y - desktop.last_click.y) <
        DOUBLE_CLICK_REACH)
        g_usleep((gulong)MAX(desktop.clicked_us + DOUBLE_CLICK_US - g_get_monotonic_time(), 0));
    desktop.last_click = place;
}

void click_at(spot place) {
    get_ready_to_press(place);
    g_autofree char *words = g_strdup_printf(
        "mousemove %d %d mousemove_relative 0 1 click --delay 0 1", place.x, place.y - 1);
    const bool ends_as_before = desktop.pointer.x == place.x + 1 && desktop.pointer.y == place.y;
    perform_and_point(words, (spot){place.x + (ends_as_before ? -1 : 1), place.y});
    desktop.clicked_us = g_get_monotonic_time();
}

void click(const char *name) {
    click_at(widget_spot(name, 0.5));
}

void choose(const char *list, const char *option) {
    g_autofree char *name = g_strconcat("option ", option, NULL);
    click(list);
    click(name);
}

void drag(spot from, int right, int down, int button) {
    get_ready_to_press(from);
    point_at(from);
    g_autofree char *press = g_strdup_printf("mousedown %d", button);
    perform_and_point(press, (spot){from.x + right / 2, from.y + down / 2});
    point_at((spot){from.x + right, from.y + down});
    perform("mouseup %d", button);
    desktop.clicked_us = g_get_monotonic_time();
}

/* The file ends with the pixels, of four bytes each. */
uint32_t screen_colour(spot place) {
    g_autoptr(GMappedFile) file = g_mapped_file_new(".desktop/Xvfb_screen0", FALSE, NULL);
    const char *end = g_mapped_file_get_contents(file) + g_mapped_file_get_length(file);
    uint32_t colour;
    memcpy(&colour, end - 4 * ((ptrdiff_t)(SCREEN_HEIGHT - place.y) * SCREEN_WIDTH - place.x),
           sizeof colour);
    return colour & 0xFFFFFF;
}

void await_colour(spot place, uint32_t colour, bool present) {
    for (const gint64 deadline = deadline_from_now();
         (colour_difference(screen_colour(place), colour) <= 2) != present;)
        REQUIRE(pause_until(deadline), "(%d, %d) stayed %06X, against %06X", place.x, place.y,
                screen_colour(place), colour);
}

void await_hue(spot place, uint32_t hue) {
    for (const gint64 deadline = deadline_from_now(); colour_hue(screen_colour(place)) != hue;)
        REQUIRE(pause_until(deadline), "(%d, %d) stayed %06X, not like %06X", place.x, place.y,
                screen_colour(place), hue);
}
