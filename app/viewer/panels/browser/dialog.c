/* The file browser's widgets. */
#include "app/ui/ui.h"
#include "app/viewer/panels/browser/browser.h"
#include "scene/io/text.h"

enum { FOLDER_COLOUR = 0x6C7686, KNOWN_COLOUR = 0x5A9BF2, MOST_CRUMBS = 5 };

static void describe(const void *content, int index, vlp_entry *entry) {
    const vlp_listed *listed = &g_array_index((const GArray *)content, vlp_listed, index);
    g_autofree char *name = g_filename_display_name(listed->name);
    g_strlcpy(entry->text, name, sizeof entry->text);
    g_strlcpy(entry->detail, listed->detail, sizeof entry->detail);
    entry->marked = listed->is_picked;
    if (listed->is_folder)
        entry->colour = listed->content ? KNOWN_COLOUR : FOLDER_COLOUR;
}

/* The folders above this one, each a button. Gives the one that was pressed, or NULL. */
static char *draw_crumbs(const char *folder) {
    g_autoptr(GPtrArray) above = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(above, g_strdup(folder));
    while (above->len < MOST_CRUMBS && strcmp(above->pdata[above->len - 1], "/") != 0)
        g_ptr_array_add(above, g_path_get_dirname(above->pdata[above->len - 1]));
    const char *pressed = vlp_ui_button("Home") ? g_get_home_dir() : NULL;
    vlp_ui_same_line();
    pressed = vlp_ui_button("Working folder") ? "." : pressed;
    for (guint index = above->len; index-- > 0;) {
        g_autofree char *name = g_filename_display_basename(above->pdata[index]);
        index + 1 == above->len ? vlp_ui_flow(0) : vlp_ui_same_line();
        vlp_ui_scope_begin((int)index);
        pressed = vlp_ui_tool(name, index == 0, true) ? above->pdata[index] : pressed;
        vlp_ui_scope_end();
    }
    return g_strdup(pressed);
}

/* A click picks, and a second one enters or opens. A folder that cannot be picked is entered at
 * once. */
static void click(vlp_browser *browser, vlp_listed *listed) {
    const bool opens = browser->action == VLP_TO_OPEN, twice = vlp_ui_double_clicked();
    if (twice && browser->has_just_moved)
        return;
    browser->has_just_moved = listed->is_folder && (twice || !opens || !listed->content);
    if (browser->has_just_moved) {
        g_autofree char *path = g_build_filename(browser->folder, listed->name, NULL);
        vlp_browser_go_to(browser, path);
        return;
    }
    g_strlcpy(browser->name, opens ? "" : listed->name, sizeof browser->name);
    listed->is_picked = opens && (twice || !listed->is_picked);
    if (twice)
        vlp_browser_accept(browser);
}

static int count_picked(const vlp_browser *browser) {
    int count = 0;
    for (guint index = 0; browser->listing && index < browser->listing->len; index++)
        count += g_array_index(browser->listing, vlp_listed, index).is_picked;
    return count;
}

static const char *const *extensions_for(const vlp_browser *browser) {
    static const char *const none[] = {NULL},
                             *const arrays[] = {".npy", ".tif", ".pfm", ".png", NULL},
                             *const geometry[] = {".ply", ".glb", ".obj", NULL},
                             *const pictures[] = {".png", ".jpg", ".tif", NULL},
                             *const tables[] = {".csv", ".json", NULL};
    if (browser->action == VLP_TO_SAVE_PICTURE || browser->action == VLP_TO_SAVE_MEASUREMENTS)
        return browser->action == VLP_TO_SAVE_PICTURE ? pictures : tables;
    const vlp_layer *layer = vlp_layers_of_link(&browser->document->layers, browser->output);
    const uint32_t kind = layer ? layer->value->kind : 0;
    static const char *const scenes[] = {".vlp", ".bt", ".vox", NULL};
    if (kind == VLP_SCENE)
        return scenes;
    return kind & VLP_ARRAY_KINDS ? arrays : kind & VLP_GEOMETRY_KINDS ? geometry : none;
}

static void draw_formats(vlp_browser *browser) {
    char *name = browser->name;
    const char *const *extensions = extensions_for(browser);
    for (const char *const *extension = extensions; *extension; extension++) {
        extension == extensions ? vlp_ui_flow(0) : vlp_ui_same_line();
        if (vlp_ui_tool(*extension, vlp_path_has_extension(name, *extension), true)) {
            g_autofree char *stem = vlp_path_stem(name);
            g_snprintf(name, VLP_PATH_BYTES, "%s%s", stem, *extension);
        }
    }
}

/* Says whether the user accepted. */
static bool draw_choice(vlp_browser *browser) {
    const bool opens = browser->action == VLP_TO_OPEN, named = browser->name[0];
    const bool chooses = browser->action == VLP_TO_CHOOSE;
    const bool picked = named || count_picked(browser);
    g_autofree char *path = vlp_browser_typed_path(browser);
    const char *verb = opens     ? "Open"
                       : chooses ? (named ? "Choose" : "Choose this folder")
                       : g_strcmp0(path, browser->replacing) == 0 ? "Replace"
                                                                  : "Save";
    const bool possible = opens ? picked || browser->content : named || chooses;
    const bool entered =
        vlp_ui_prompt("name", opens || chooses ? "Or type a path" : "Name", browser->name,
                      sizeof browser->name, browser->wants_keyboard);
    browser->wants_keyboard = false;
    const bool pressed =
        vlp_ui_tool(opens && !picked && possible ? "Open this folder" : verb, true, possible);
    vlp_ui_same_line();
    if (vlp_ui_button("Cancel")) {
        vlp_browser_close(browser);
        return false;
    }
    draw_formats(browser);
    return pressed || (entered && (possible || browser->name[0]));
}

/* The command line bakes one for a .glb, but a layer is saved as it is. */
static bool could_have_texture(const vlp_document *document, const vlp_layer *layer) {
    const vlp_declaration *operation = vlp_node_of(document, layer)->operation;
    return layer->value->kind == VLP_MESH && operation &&
           vlp_parameter_find(operation, "texture") >= 0 &&
           !vlp_value_has_part(layer->value, 0, "texture");
}

static const char *advice(const vlp_browser *browser) {
    if (browser->action == VLP_TO_OPEN)
        return "Click to pick one or several. Double-click a folder to look inside.";
    if (browser->action == VLP_TO_CHOOSE)
        return browser->parameter->help;
    if (browser->action == VLP_TO_SAVE_SESSION)
        return "It names the files and the steps, and how they are shown. Results are computed "
               "again.";
    if (browser->action == VLP_TO_SAVE_REPORT)
        return "One file with its pictures, names and notes. Print it from a browser for a PDF.";
    const vlp_layer *layer = vlp_layers_of_link(&browser->document->layers, browser->output);
    if (layer && layer->value->scene)
        return ".vlp keeps all of it. .bt is an OctoMap of occupied and free space, with no "
               "colours.";
    if (layer && could_have_texture(browser->document, layer))
        return "This mesh has no texture. For one, and a smaller file, first set Texture to on.";
    if (browser->action == VLP_TO_SAVE_PICTURE && browser->film.motion)
        return "Each frame gets its number before the extension, as in view-0001.png.";
    return strstr(browser->name, "{name}") ? "{name} stands for each photograph's name."
                                           : "The extension picks the format.";
}

void vlp_browser_draw(vlp_browser *browser) {
    static const char *const titles[] = {[VLP_TO_OPEN] = "Open",
                                         [VLP_TO_CHOOSE] = "Choose a file",
                                         [VLP_TO_EXPORT] = "Export the layer",
                                         [VLP_TO_SAVE_SESSION] = "Save the session",
                                         [VLP_TO_SAVE_PICTURE] = "Save pictures of the view",
                                         [VLP_TO_SAVE_MEASUREMENTS] = "Export the measurements",
                                         [VLP_TO_SAVE_REPORT] = "Save the report"};
    vlp_ui_dialog_begin(titles[browser->action], 46, 33);
    g_autofree char *elsewhere = draw_crumbs(browser->folder);
    const bool films = browser->action == VLP_TO_SAVE_PICTURE;
    vlp_ui_column_begin("listing", 1, films ? 5 : 3);
    vlp_ui_scope_begin((int)g_str_hash(browser->folder));
    int clicked = -1;
    if (browser->listing && browser->listing->len)
        clicked =
            vlp_ui_list("files", (int)browser->listing->len, -1, 0, describe, browser->listing);
    else
        vlp_ui_text(VLP_DIM, browser->listing ? "There is nothing in this folder" : "Reading…");
    vlp_ui_scope_end();
    vlp_ui_column_end();
    if (films)
        vlp_film_options_draw(browser);
    vlp_ui_text(browser->problem ? VLP_CAUTION : VLP_DIM,
                browser->problem ? browser->problem : advice(browser));
    vlp_ui_explain(browser->problem);
    const bool accepted = draw_choice(browser);
    vlp_ui_dialog_end();
    if (accepted)
        vlp_browser_accept(browser);
    else if (elsewhere)
        vlp_browser_go_to(browser, elsewhere);
    else if (clicked >= 0)
        click(browser, &g_array_index(browser->listing, vlp_listed, clicked));
}
