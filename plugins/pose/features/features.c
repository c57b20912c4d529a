#include "features.h"

#include "grey.h"
#include "kernels.h"
#include "scale_space.h"
#include "selection.h"

enum {
    USUAL_SIDE = 4096,
    USUAL_KEYPOINTS = 4096,
    LEAST_KEYPOINTS = 256,
    MOST_DOUBLED_PIXELS = 3200000, /* larger pictures have enough features as they are */
    /* Of a batch's first octave. A GPU wants long launches, and a CPU's levels fit its caches. */
    GPU_BATCH_PIXELS = 16000000,
    THREAD_BATCH_PIXELS = 500000,
    MOST_BATCH = 32,
    BYTES_PER_PIXEL = 44, /* likewise, in all buffers */
    BAND = 32             /* grey rows of one task */
};

/* Scratch that lasts from batch to batch. */
typedef struct buffer {
    void *data;
    size_t bytes;
} buffer;

/* With its copy on the CPU, which there is itself. */
typedef struct mirrored {
    buffer device, cpu;
} mirrored;

enum { GREY, CELLS, SEEDS, POINTS, DESCRIPTORS, MIRRORED };

struct feature_finder {
    vlp_machine *machine;
    feature_set set;
    int added, most_keypoints, most_features, longest_side;
    size_t most_pixels; /* of a batch's first octave, that memory allows */
    bool has_warned;    /* of that */
    mirrored mirrors[MIRRORED];
    buffer levels, half_blurred, candidates;
};

/* Pictures of one size that are searched together. */
typedef struct batch {
    feature_finder *finder;
    const feature_source *sources;
    int count, shrink, width, height; /* the latter of the grey pictures */
    sift_constants plan;
    int *seed_counts;
} batch;

static size_t memory_on_backend(vlp_run *run) {
    const size_t left = run->host->memory_left(run, run->backend);
    return left < vlp_largest_buffer(run) ? left : vlp_largest_buffer(run);
}

/* A fifth of the features may be second orientations. */
static void choose_counts(feature_finder *finder, int view_count, int most_keypoints) {
    const size_t room = memory_on_backend(finder->machine->run) / 3 / (DESCRIPTOR_SIZE * 5 / 4) /
                        (size_t)vlp_max(view_count, 1);
    int most = vlp_min(most_keypoints ? most_keypoints : USUAL_KEYPOINTS, MOST_FEATURES * 4 / 5);
    if ((size_t)most > room && most > LEAST_KEYPOINTS) {
        most = vlp_max((int)room, LEAST_KEYPOINTS);
        vlp_warn(finder->machine->run, "each photograph keeps %d features, to save memory", most);
    }
    finder->most_keypoints = most;
    finder->most_features = most * 5 / 4;
}

feature_finder *feature_finder_new(vlp_machine *machine, int view_count, int most_keypoints,
                                   int longest_side) {
    feature_finder *finder = vlp_machine_take(machine, sizeof *finder, VLP_CPU);
    if (!finder)
        return NULL;
    *finder = (feature_finder){
        machine, .longest_side = longest_side ? vlp_min(longest_side, SIFT_MOST_SIDE) : USUAL_SIDE};
    choose_counts(finder, view_count, most_keypoints);
    const size_t views = (size_t)view_count, features = views * (size_t)finder->most_features;
    feature_set *set = &finder->set;
    set->view_count = view_count;
    set->views = vlp_machine_take(machine, views * sizeof *set->views, VLP_CPU);
    set->starts = vlp_machine_take(machine, (views + 1) * sizeof *set->starts, VLP_CPU);
    set->features = vlp_machine_take(machine, features * sizeof *set->features, VLP_CPU);
    set->descriptors = vlp_machine_take(machine, features * DESCRIPTOR_SIZE, VLP_CPU);
    if (!vlp_machine_works(machine))
        return NULL;
    set->starts[0] = 0;
    /* Half is left for the photographs, and for buffers that mixed sizes outgrow. */
    finder->most_pixels = memory_on_backend(machine->run) / 2 / BYTES_PER_PIXEL;
    return finder;
}

int feature_finder_least_side(const feature_finder *finder) {
    return finder->longest_side / 2 + 1;
}

static void reserve(vlp_machine *machine, buffer *held, size_t bytes, vlp_backend where) {
    if (bytes <= held->bytes)
        return;
    vlp_machine_release(machine, held->data);
    *held = (buffer){vlp_machine_take(machine, bytes, where), bytes};
}

static void *on_cpu(const feature_finder *finder, int which) {
    const mirrored *mirror = &finder->mirrors[which];
    return mirror->cpu.data ? mirror->cpu.data : mirror->device.data;
}

static size_t bytes_of(const batch *work, int which) {
    const size_t seeds = (size_t)work->plan.picture_seeds;
    const size_t each[MIRRORED] = {[GREY] = (size_t)work->width * (size_t)work->height *
                                            sizeof(uint16_t),
                                   [CELLS] = (size_t)work->plan.picture_cells * sizeof(uint32_t),
                                   [SEEDS] = seeds * sizeof(uint32_t),
                                   [POINTS] = seeds * sizeof(sift_point),
                                   [DESCRIPTORS] = seeds * SIFT_ORIENTATIONS * DESCRIPTOR_SIZE};
    return (size_t)work->count * each[which];
}

static sift_memory reserve_batch(const batch *work) {
    feature_finder *finder = work->finder;
    vlp_machine *machine = finder->machine;
    const vlp_backend backend = machine->run->backend;
    mirrored *mirrors = finder->mirrors;
    for (int which = 0; which < MIRRORED; which++) {
        reserve(machine, &mirrors[which].device, bytes_of(work, which), backend);
        if (backend != VLP_CPU)
            reserve(machine, &mirrors[which].cpu, bytes_of(work, which), VLP_CPU);
    }
    const size_t count = (size_t)work->count;
    const sift_constants *plan = &work->plan;
    reserve(machine, &finder->levels, count * (size_t)plan->picture_floats * sizeof(float),
            backend);
    reserve(machine, &finder->candidates, count * (size_t)plan->picture_cells * sizeof(candidate),
            VLP_CPU);
    if (scale_space_blurs_in_two(machine->run))
        reserve(machine, &finder->half_blurred,
                count * (size_t)plan->octaves[0].width * (size_t)plan->octaves[0].height *
                    sizeof(float),
                backend);
    return (sift_memory){mirrors[GREY].device.data,       finder->levels.data,
                         finder->half_blurred.data,       mirrors[CELLS].device.data,
                         mirrors[SEEDS].device.data,      mirrors[POINTS].device.data,
                         mirrors[DESCRIPTORS].device.data};
}

static void send(const batch *work, int which) {
    const mirrored *mirror = &work->finder->mirrors[which];
    if (mirror->cpu.data)
        vlp_machine_upload(work->finder->machine, mirror->device.data, 0, mirror->cpu.data,
                           bytes_of(work, which));
}

static void receive(const batch *work, int which) {
    const mirrored *mirror = &work->finder->mirrors[which];
    if (mirror->cpu.data)
        vlp_machine_download(work->finder->machine, mirror->cpu.data, mirror->device.data, 0,
                             bytes_of(work, which));
}

static int bands_of(const batch *work) {
    return (work->height + BAND - 1) / BAND;
}

static void convert_band(const void *context, int index, int worker) {
    (void)worker;
    const batch *work = context;
    const int picture = index / bands_of(work), top = index % bands_of(work) * BAND;
    uint16_t *grey = on_cpu(work->finder, GREY);
    for (int y = top; y < vlp_min(top + BAND, work->height); y++)
        grey_row(work->sources[picture].photograph, work->shrink, y, work->width,
                 grey + (size_t)(picture * work->height + y) * (size_t)work->width);
}

static void select_in_picture(const void *context, int picture, int worker) {
    (void)worker;
    const batch *work = context;
    const feature_finder *finder = work->finder;
    const int first = picture * work->plan.picture_cells;
    work->seed_counts[picture] =
        select_seeds(&work->plan, (const uint32_t *)on_cpu(finder, CELLS) + first,
                     (candidate *)finder->candidates.data + first, finder->most_keypoints,
                     (uint32_t *)on_cpu(finder, SEEDS) + picture * work->plan.picture_seeds);
}

/* Of a picture's seed, in the pixels of its photograph as that was read. */
static keypoint keypoint_of(const batch *work, const sift_point *point) {
    const float size = (float)work->shrink / (float)work->plan.zoom;
    return (keypoint){(point->x + 0.5F) * size, (point->y + 0.5F) * size, point->sigma * size, {0}};
}

static sift_point *points_of(const batch *work, int picture) {
    return (sift_point *)on_cpu(work->finder, POINTS) + picture * work->plan.picture_seeds;
}

/* Takes orientations from the points that a mask may have made, or that there is no room for, and
 * gives the view its place in the set. */
static void count_features(const batch *work, int picture) {
    feature_finder *finder = work->finder;
    const int view = finder->added + picture, seeds = work->seed_counts[picture];
    int keypoints = 0, features = 0, spare = finder->most_features - seeds;
    sift_point *points = points_of(work, picture);
    for (int seed = 0; seed < seeds; seed++) {
        const keypoint place = keypoint_of(work, &points[seed]);
        if (is_near_mask(work->sources[picture].photograph, place.x, place.y, 3 * place.scale))
            points[seed].count = 0;
        if (points[seed].count > 1 && spare-- <= 0)
            points[seed].count = 1;
        keypoints += points[seed].count > 0;
        features += points[seed].count;
    }
    const size_t bytes = (size_t)vlp_max(keypoints, 1) * sizeof(keypoint);
    finder->set.views[view] =
        (view_keypoints){vlp_machine_take(finder->machine, bytes, VLP_CPU), keypoints, false};
    finder->set.starts[view + 1] = finder->set.starts[view] + features;
}

static void store_features(const void *context, int picture, int worker) {
    (void)worker;
    const batch *work = context;
    const feature_set *set = &work->finder->set;
    const feature_source *source = &work->sources[picture];
    const int view = work->finder->added + picture;
    const sift_point *points = points_of(work, picture);
    const uint8_t *descriptors = on_cpu(work->finder, DESCRIPTORS);
    size_t row = (size_t)set->starts[view];
    for (int seed = 0, stored = 0; seed < work->seed_counts[picture]; seed++) {
        if (!points[seed].count)
            continue;
        keypoint place = keypoint_of(work, &points[seed]);
        colour_at(source->photograph, place.x, place.y, place.colour);
        place.x *= (float)source->reduction;
        place.y *= (float)source->reduction;
        place.scale *= (float)source->reduction;
        const size_t first =
            (size_t)(picture * work->plan.picture_seeds + seed) * SIFT_ORIENTATIONS;
        memcpy(set->descriptors + row * DESCRIPTOR_SIZE, descriptors + first * DESCRIPTOR_SIZE,
               (size_t)points[seed].count * DESCRIPTOR_SIZE);
        for (int which = 0; which < points[seed].count; which++)
            set->features[row++] =
                (feature){(uint16_t)stored, (uint16_t)lrintf(points[seed].turns[which] * 65536)};
        set->views[view].list[stored++] = place;
    }
}

static void search_batch(batch *work, vlp_stage stage) {
    vlp_machine *machine = work->finder->machine;
    const sift_memory memory = reserve_batch(work);
    int seed_counts[MOST_BATCH] = {0}, most_seeds = 0;
    work->seed_counts = seed_counts;
    stage.to = stage.from;
    vlp_machine_for(machine, stage, work->count * bands_of(work), convert_band, work);
    send(work, GREY);
    scale_space_search(machine, stage, &work->plan, &memory, work->count);
    receive(work, CELLS);
    vlp_machine_for(machine, stage, work->count, select_in_picture, work);
    send(work, SEEDS);
    for (int picture = 0; picture < work->count; picture++)
        most_seeds = vlp_max(most_seeds, seed_counts[picture]);
    vlp_machine_launch(machine, stage, &sift_describe_kernel, &work->plan, &memory,
                       (vlp_extent){SIFT_ROW, (most_seeds + SIFT_ROW - 1) / SIFT_ROW, work->count});
    receive(work, POINTS);
    receive(work, DESCRIPTORS);
    for (int picture = 0; vlp_machine_works(machine) && picture < work->count; picture++)
        count_features(work, picture);
    vlp_machine_for(machine, stage, work->count, store_features, work);
    work->seed_counts = NULL;
}

static bool same_size(const vlp_array *a, const vlp_array *b) {
    return a && b && a->shape.extent[0] == b->shape.extent[0] &&
           a->shape.extent[1] == b->shape.extent[1];
}

/* How a photograph is brought to the size of its first octave. */
typedef struct sizing {
    int shrink, zoom;
    size_t pixels;
} sizing;

static sizing size_within(const vlp_shape *shape, int longest_side, size_t most_pixels) {
    for (int shrink = 1;; shrink++) {
        const int64_t width = shape->extent[1] / shrink, height = shape->extent[0] / shrink;
        const int64_t longest = width > height ? width : height;
        const size_t pixels = (size_t)(width * height);
        if (longest > longest_side || pixels > most_pixels)
            continue;
        const bool doubles = pixels <= MOST_DOUBLED_PIXELS && 4 * pixels <= most_pixels &&
                             2 * longest <= SIFT_MOST_SIDE;
        return doubles ? (sizing){shrink, 2, 4 * pixels} : (sizing){shrink, 1, pixels};
    }
}

static sizing choose_size(feature_finder *finder, const vlp_shape *shape) {
    const sizing size = size_within(shape, finder->longest_side, finder->most_pixels);
    if (!finder->has_warned &&
        size.pixels < size_within(shape, finder->longest_side, SIZE_MAX).pixels) {
        vlp_warn(finder->machine->run, "features are sought at a coarser scale, to save memory; "
                                       "a higher --max-memory gives better poses");
        finder->has_warned = true;
    }
    return size;
}

/* The first of `left` sources, with those after it that can join it. */
static batch plan_batch(feature_finder *finder, const feature_source *sources, int left) {
    batch work = {finder, sources, .count = 1};
    if (!sources->photograph)
        return work;
    const vlp_shape *shape = &sources->photograph->shape;
    const sizing size = choose_size(finder, shape);
    work.shrink = size.shrink;
    work.width = (int)(shape->extent[1] / size.shrink);
    work.height = (int)(shape->extent[0] / size.shrink);
    work.plan = scale_space_plan(work.width, work.height, size.zoom);
    work.plan.picture_seeds = (finder->most_keypoints + SIFT_ROW - 1) / SIFT_ROW * SIFT_ROW;
    const vlp_run *run = finder->machine->run;
    size_t room =
        run->backend == VLP_CPU ? (size_t)run->threads * THREAD_BATCH_PIXELS : GPU_BATCH_PIXELS;
    room = room < finder->most_pixels ? room : finder->most_pixels;
    while (work.count < vlp_min(left, MOST_BATCH) &&
           (size_t)(work.count + 1) * size.pixels <= room &&
           same_size(sources->photograph, sources[work.count].photograph))
        work.count++;
    return work;
}

void feature_finder_add(feature_finder *finder, vlp_stage stage, const feature_source *sources,
                        int count) {
    for (int done = 0; done < count && vlp_machine_works(finder->machine);) {
        batch work = plan_batch(finder, sources + done, count - done);
        if (work.plan.octave_count)
            search_batch(&work, vlp_stage_step(stage, done, count));
        for (int picture = 0; !work.plan.octave_count && picture < work.count; picture++) {
            const int view = finder->added + picture;
            finder->set.views[view] = (view_keypoints){.is_damaged = !work.sources->photograph};
            finder->set.starts[view + 1] = finder->set.starts[view];
        }
        finder->added += work.count;
        done += work.count;
    }
}

feature_set feature_finder_finish(feature_finder *finder) {
    vlp_machine *machine = finder->machine;
    const feature_set set = finder->set;
    for (int which = 0; which < MIRRORED; which++) {
        vlp_machine_release(machine, finder->mirrors[which].device.data);
        vlp_machine_release(machine, finder->mirrors[which].cpu.data);
    }
    vlp_machine_release(machine, finder->levels.data);
    vlp_machine_release(machine, finder->half_blurred.data);
    vlp_machine_release(machine, finder->candidates.data);
    vlp_machine_release(machine, finder);
    return set;
}

void feature_set_release_descriptors(vlp_machine *machine, const feature_set *set) {
    vlp_machine_release(machine, set->starts);
    vlp_machine_release(machine, set->features);
    vlp_machine_release(machine, set->descriptors);
}
