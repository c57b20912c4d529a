voxloupe_add_plugin(compare plugin.c prepare.c score.c sparsify.c picture.c)
