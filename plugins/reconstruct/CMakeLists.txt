voxloupe_add_plugin(reconstruct plugin.c depth.c reconstruct.c by_fusion.c by_tiles.c pass.c scene_output.c
                    fit/agreement.c fit/fit.c
                    fusion/balance.c fusion/completion.c fusion/fusion.c fusion/islands.c
                    fusion/layout.c fusion/merge.c fusion/surface_samples.c
                    guess/guess.c guess/planes.c
                    inputs/depth_unit.c inputs/photographs.c
                    matching/alignment.c matching/completion.c matching/ground.c
                    matching/matching.c matching/partners.c
                    radiance/blocks.c radiance/field.c radiance/learning.c
                    radiance/output.c radiance/radiance.c radiance/start.c
                    setting/background.c setting/exposures.c
                    surfels/cloud.c tiles/division.c tiles/groups.c tiles/sightings.c)
target_link_libraries(reconstruct PRIVATE scene_reader view_set)
voxloupe_add_kernels(reconstruct matching matching/kernels.h)
voxloupe_add_kernels(reconstruct fusion fusion/kernels.h)
voxloupe_add_kernels(reconstruct guess guess/kernels.h)
voxloupe_add_kernels(reconstruct radiance radiance/kernels.h)
target_compile_options(reconstruct PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--use_fast_math>)

add_subdirectory(bayes)
target_link_libraries(reconstruct PRIVATE bayes)
