/* The fuzz targets of sets of views. */
#include "tests/abuse/fuzzing/seeds.h"

static void add_colmap_seeds(GPtrArray *seeds) {
    GString *files = put(g_string_new("==> cameras.bin <==\n"), "q", 2);
    put(files, "iiqqdddd", 1, 2, 8, 6, 10.0, 4.0, 3.0, 0.1);
    put(files, "iiqqdddddddd", 2, 5, 16, 12, 20.0, 21.0, 8.0, 6.0, 0.1, 0.0, 0.0, 0.01);
    put(files, "tq", "==> images.bin <==\n", 2);
    put(files, "idddddddi", 1, 1.0, 0.0, 0.0, 0.0, 1.0, 2.0, 3.0, 1);
    put(files, "tbqddq", "0.png", 0, 1, 1.5, 2.5, -1);
    put(files, "idddddddi", 2, 0.5, 0.5, 0.5, 0.5, 4e6, 2.0, 3.0, 2);
    put(files, "tbqddq", "1.png", 0, 1, 3.5, 4.5, 7);
    put(files, "tqqdddbbbdqii", "==> points3D.bin <==\n", 1, 7, 1.0, 2.0, 3.0, 9, 8, 7, 0.5, 1, 2,
        0);
    add_seed(seeds,
             g_string_append(
                 files,
                 "==> voxloupe.json <==\n{\"folder\": \"/\", \"photographs\": \".\", "
                 "\"images_crc32\": 0, \"masks\": {\"0.png\": {\"image\": \"masks/0.png\"}}}"));
}

static void add_llff_seeds(GPtrArray *seeds) {
    static const char header[] = "{'descr': '<f8', 'fortran_order': False, 'shape': (1, 17), }\n";
    GString *file = put(g_string_new("\x93NUMPY"), "bbbbt", 1, 0, (int)strlen(header), 0, header);
    put(file, "ddddd", 0.6, 0.8, 0.0, 1.5, 12.0);
    put(file, "ddddd", 0.8, -0.6, 0.0, 2.0, 16.0);
    put(file, "ddddd", 0.0, 0.0, -1.0, 3.0, 20.5);
    add_seed(seeds, put(file, "dd", 1.0, 9.0));
}

const fuzz_target VIEW_TARGETS[] = {
    {"colmap",
     {"cameras.txt", "images.txt", "points3D.txt", "cameras.bin", "images.bin", "points3D.bin",
      "voxloupe.json"},
     .add_seeds = add_colmap_seeds,
     .is_folder = true},
    {"transforms", .files = {"transforms.json"}},
    {"cameras",
     {"set_par.txt", "0.txt", "1_P.txt", "camera-intrinsics.txt", "f.pose.txt", "_info.txt",
      "cams_krt/a_cam.txt"},
     .is_folder = true},
    {"scannet",
     {"frames/pose/0.txt", "frames/intrinsic/intrinsic_color.txt",
      "frames/intrinsic/intrinsic_depth.txt", "frames/intrinsic/extrinsic_depth.txt"},
     .is_folder = true},
    {"tum", {"groundtruth.txt", "rgb.txt", "depth.txt", "calibration.txt"}, .is_folder = true},
    {"replica", {"traj.txt", "cam_params.json"}, .is_folder = true},
    {"survey", {"site/gcp_list.txt", "site/positions.txt"}, .is_folder = true, .inner = "site"},
    {"llff", {"poses_bounds.npy"}, .add_seeds = add_llff_seeds},
    {0}};
