pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0>=2.74)
pkg_check_modules(FORMATS REQUIRED IMPORTED_TARGET spng libturbojpeg libtiff-4>=4.5 libexif expat
                  yaml-0.1 jansson)

add_library(voxloupe_scene STATIC
  array.c camera.c mesh.c octree.c packed_mesh.c rectification.c rig.c views.c
  io/array_file.c io/boxm2_blocks.c io/boxm2_scene.c io/boxm2_tree.c io/boxm2_views.c
  io/boxm2_write.c io/boxm2_xml.c io/drafts.c io/encoding.c io/jpeg.c io/npy.c io/orientation.c
  io/pfm.c io/png.c io/pnm.c io/staging.c io/text.c io/tiff_read.c io/tiff_write.c
  io/calibration_cameras.c io/calibration_file.c io/calibration_kitti.c io/calibration_middlebury.c
  io/calibration_opencv.c io/entries.c io/entries_yaml.c
  io/obj_write.c io/ply_header.c io/ply_numbers.c io/ply_read.c io/ply_write.c)
target_sources(voxloupe_scene PRIVATE
  pose.c io/lines.c io/views_beside.c io/views_colmap.c io/views_colmap_model.c io/views_depth.c
  io/views_file.c io/views_middlebury.c io/views_reading.c io/views_rgbd.c io/views_transforms.c)
target_sources(voxloupe_scene PRIVATE table.c io/table_file.c)
target_include_directories(voxloupe_scene PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(voxloupe_scene PUBLIC Voxloupe::sdk PkgConfig::GLIB PRIVATE PkgConfig::FORMATS)

# Scene files besides BOXM2's.
pkg_check_modules(NATIVE REQUIRED IMPORTED_TARGET libzstd)
target_sources(voxloupe_scene PRIVATE
  octree_check.c views_merge.c io/json.c io/path.c io/remembered.c io/scene_file.c
  io/vlp_chunk.c io/vlp_index.c io/vlp_read.c io/vlp_write.c
  voxels.c voxels_from_scene.c voxels_to_scene.c
  io/binvox.c io/octomap.c io/vox_chunks.c io/vox_graph.c io/voxel_formats.c)
target_link_libraries(voxloupe_scene PRIVATE PkgConfig::NATIVE)
