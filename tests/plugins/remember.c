/* Copies a scene, which then remembers the views. */
#include <voxloupe/plugin.h>

#include <string.h>

static bool copy_part(vlp_run *run, int64_t item, const char *part) {
    const vlp_array *given = run->host->read(run, "from", item, part, VLP_CPU);
    void *made = given ? run->host->write(run, "scene", item, part, &given->shape, VLP_CPU) : NULL;
    if (made)
        memcpy(made, given->data, vlp_shape_bytes(&given->shape));
    return made != NULL;
}

static vlp_status copy_scene(vlp_run *run) {
    const vlp_input *from = run->host->input(run, "from");
    for (int64_t item = 0; item < from->count; item++) {
        if (run->host->add_block(run, "scene", run->host->block(run, "from", item)) < 0)
            return VLP_FAILED;
        for (const char *const *part = from->parts; *part; part++)
            if (!copy_part(run, item, *part))
                return VLP_FAILED;
    }
    return VLP_OK;
}

static const vlp_port INPUTS[] = {{.key = "from", .help = "A scene", .kinds = VLP_SCENE},
                                  {.key = "views", .help = "Its views", .kinds = VLP_VIEWS},
                                  {0}};
static const vlp_port OUTPUTS[] = {{.key = "scene", .help = "The copy", .kinds = VLP_SCENE}, {0}};
static const vlp_operation OPERATIONS[] = {{.name = "remember",
                                            .summary = "Give a scene views to remember",
                                            .inputs = INPUTS,
                                            .outputs = OUTPUTS,
                                            .run_cpu = copy_scene},
                                           {0}};

VLP_PLUGIN("remember", "1", OPERATIONS);
