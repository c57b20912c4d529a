voxloupe_add_plugin(change plugin.c change.c difference.c keeping.c loading.c voters.c
                    boxm2/boxm2.c evidence/evidence.c evidence/lighting.c mask/mask.c
                    objects/basins.c objects/flaws.c objects/groups.c objects/kinds.c
                    objects/objects.c objects/pieces.c objects/regions.c
                    things/arrange.c things/measure.c things/table.c things/volume.c
                    prediction/blank.c prediction/scene.c prediction/visit.c
                    scenes/cores.c scenes/distances.c scenes/solids.c scenes/space.c
                    shape/shape.c vote/vote.c)
target_link_libraries(change PRIVATE scene_reader view_set)
foreach(module boxm2 evidence mask prediction shape vote)
  voxloupe_add_kernels(change ${module} ${module}/kernels.h)
endforeach()
target_compile_options(change PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--use_fast_math>)
