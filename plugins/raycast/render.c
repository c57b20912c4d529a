#include "render.h"

#include "exposure.h"
#include "score.h"
#include "stream.h"

#include <voxloupe/box.h>

/* The share of the progress bar that packing takes, in the run that does it. */
static const double PACKING_SHARE = 0.2;

/* The limit of a box's faces: beyond any scene, yet finite when divided by a ray's direction. */
static const double FARTHEST_FACE = 1e18;

static float *open_output(vlp_machine *machine, const char *port, int64_t view,
                          const vlp_optics *optics, int channels) {
    vlp_run *run = machine->run;
    const vlp_shape shape = vlp_image_shape(optics->width, optics->height, channels, VLP_F32);
    return run->host->wanted(run, port)
               ? vlp_machine_write(machine, port, view, NULL, &shape, run->backend)
               : NULL;
}

static const vlp_kernel *kernel_for(const raycast_constants *frame, const raycast_memory *memory) {
    if (raycast_is_general(frame))
        return &raycast_general_kernel;
    if (frame->learned)
        return memory->depth ? &raycast_learned_depth_kernel : &raycast_learned_kernel;
    if (frame->channels == 3)
        return memory->depth ? &raycast_colour_depth_kernel : &raycast_colour_kernel;
    return memory->depth ? &raycast_grey_depth_kernel : &raycast_grey_kernel;
}

static float face_from(double face, double centre) {
    return (float)fmin(fmax(face - centre, -FARTHEST_FACE), FARTHEST_FACE);
}

/* A measured surface has faint guesses about it, so only a ray that meets little else has no depth.
 */
static const float MOST_GUESSED = 0.75F;

static bool shows_appearance(vlp_run *run) {
    return run->host->number(run, "mode") == RAYCAST_COLOUR;
}

static bool is_in_colour(const scene_reader *scene) {
    return shows_appearance(scene->machine->run) &&
           (scene->is_learned || scene->appearance == VLP_GAUSS_RGB);
}

/* The scene's own background, or NULL if a grey is drawn instead. */
static const vlp_array *read_cube(const scene_reader *scene) {
    vlp_run *run = scene->machine->run;
    return shows_appearance(run) && isnan(run->host->number(run, "background")) &&
                   run->host->has(run, "scene", VLP_WHOLE_SCENE, "background")
               ? vlp_machine_read(scene->machine, "scene", VLP_WHOLE_SCENE, "background",
                                  run->backend)
               : NULL;
}

static raycast_constants describe_frame(const scene_packer *scene, const double *box,
                                        const vlp_array *cube, const vlp_array *exposures,
                                        int64_t view) {
    vlp_run *run = scene->source.machine->run;
    const vlp_camera *camera = run->host->camera(run, "views", view);
    raycast_constants frame = {.optics = vlp_camera_optics(camera, scene->origin),
                               .channels = is_in_colour(&scene->source) ? 3 : 1,
                               .grid_count = scene->source.count,
                               .background = (float)vlp_number_or(run, "background", 0.5),
                               .tree_count = (uint32_t)scene->tree_count,
                               .mode = (int)run->host->number(run, "mode"),
                               .boxed = box != NULL,
                               .learned = scene->source.is_learned,
                               .has_guesses = scene->source.has_guesses,
                               .most_guessed =
                                   run->host->number(run, "guessed-depth") != 0 ? 2 : MOST_GUESSED,
                               .cube_side = cube ? (int32_t)cube->shape.extent[1] : 0};
    exposure_at(exposures, camera, frame.gain);
    for (int axis = 0; box && axis < 3; axis++) {
        frame.least[axis] = face_from(box[axis], camera->centre[axis]);
        frame.most[axis] = face_from(box[3 + axis], camera->centre[axis]);
    }
    return frame;
}

/* `memory` holds the packed scene. */
static void render_view(const scene_packer *scene, vlp_stage stage, int64_t view,
                        raycast_constants frame, raycast_memory memory, raycast_score *score) {
    vlp_machine *machine = scene->source.machine;
    vlp_run *run = machine->run;
    const vlp_extent pixels = {frame.optics.width, frame.optics.height, 1};
    const bool scored = frame.mode == RAYCAST_COLOUR && run->host->number(run, "psnr") &&
                        run->host->has(run, "views", view, NULL);
    memory.image = open_output(machine, "image", view, &frame.optics, frame.channels);
    memory.depth = open_output(machine, "depth", view, &frame.optics, 1);
    memory.visibility = open_output(machine, "visibility", view, &frame.optics, 1);
    float *spare = NULL;
    if (scored && !memory.visibility)
        memory.visibility = spare = vlp_machine_take(
            machine, (size_t)pixels.x * (size_t)pixels.y * sizeof *spare, run->backend);

    if (memory.cells)
        vlp_machine_launch(machine, stage, kernel_for(&frame, &memory), &frame, &memory, pixels);
    else
        raycast_stream(scene, stage, frame, memory);
    if (scored)
        raycast_score_view(machine, vlp_stage_part(stage, 1, 1), view, frame, memory, score);
    vlp_machine_release(machine, spare);
    if (vlp_machine_works(machine))
        machine->status = run->host->hand_over(run, view);
}

vlp_status render_run(vlp_run *run) {
    const double *box;
    vlp_machine machine = {run, vlp_read_box(run, NULL, &box)};
    if (!vlp_machine_works(&machine))
        return machine.status;
    scene_packer scene = raycast_scene_open(&machine);
    const vlp_array *cube = read_cube(&scene.source);
    const vlp_array *exposures =
        shows_appearance(run) && run->host->has(run, "scene", VLP_WHOLE_SCENE, "exposures")
            ? vlp_machine_read(&machine, "scene", VLP_WHOLE_SCENE, "exposures", VLP_CPU)
            : NULL;
    scene_buffers packed = {0};
    const bool ready = scene_find_kept(&scene, run->backend, &packed);
    if (!ready)
        packed = raycast_scene_pack(&scene, (vlp_stage){"Loading the scene", 0, PACKING_SHARE});
    const vlp_stage casting = {"Casting rays", ready ? 0 : PACKING_SHARE, 1};
    raycast_memory memory = {
        packed.grids, .cube = cube ? cube->data : NULL,
        .clearances = raycast_scene_clearances(&scene, &packed, vlp_stage_part(casting, 0, 0))};
    raycast_scene_bind(&packed, &memory);
    const int count = (int)run->host->input(run, "views")->count;
    raycast_score score = {0};
    for (int view = 0; vlp_machine_works(&machine) && view < count; view++)
        render_view(&scene, vlp_stage_step(casting, view, count), view,
                    describe_frame(&scene, box, cube, exposures, view), memory, &score);
    raycast_score_report(run, &score);
    return machine.status;
}
