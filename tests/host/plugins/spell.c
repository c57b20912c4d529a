/* Shows its text and then the start of its file, a byte a pixel. */
#include <voxloupe/plugin.h>

#include <string.h>

static vlp_status spell(vlp_run *run) {
    const char *words = run->host->text(run, "words"), *path = run->host->text(run, "table");
    if (!words || !path)
        return VLP_FAILED;
    char start[16] = "";
    FILE *file = *path ? fopen(path, "rb") : NULL;
    const size_t spoken = strlen(words), read = file ? fread(start, 1, sizeof start, file) : 0;
    if (file)
        (void)fclose(file);
    const vlp_shape shape = {{1, (int64_t)(spoken + read)}, 2, 1, VLP_U8};
    uint8_t *bytes = run->host->write(run, "bytes", 0, NULL, &shape, VLP_CPU);
    for (size_t index = 0; bytes && index < spoken + read; index++)
        bytes[index] = (uint8_t)(index < spoken ? words[index] : start[index - spoken]);
    run->host->metric(run, "length", (double)(spoken + read));
    return bytes ? VLP_OK : VLP_FAILED;
}

static const vlp_port INPUTS[] = {{.key = "image", .help = "Not read", .kinds = VLP_IMAGE}, {0}};
static const vlp_port OUTPUTS[] = {{.key = "bytes", .help = "One row", .kinds = VLP_IMAGE}, {0}};
static const vlp_parameter PARAMETERS[] = {
    {.key = "words", .help = "What to say", .type = VLP_TEXT, .initial = "", .flags = VLP_REQUIRED},
    {.key = "table", .help = "What follows", .type = VLP_FILE, .initial = ""},
    {0}};
static const vlp_operation OPERATIONS[] = {
    {"spell", "Spell a text out", INPUTS, OUTPUTS, PARAMETERS, .run_cpu = spell}, {0}};

VLP_PLUGIN("spell", "1", OPERATIONS);
