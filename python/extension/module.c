#include "python/extension/core.h"

PyMODINIT_FUNC PyInit__core(void);

PyMODINIT_FUNC PyInit__core(void) {
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "voxloupe._core",
                                     .m_size = -1};
    VLP_PY_OWNED *module = PyModule_Create(&definition);
    const bool is_whole = module && vlp_py_add_buffer(module) && vlp_py_add_errors(module) &&
                          vlp_py_add_value(module) && vlp_py_add_builder(module) &&
                          vlp_py_add_job(module) && vlp_py_add_context(module) &&
                          PyModule_AddStringConstant(module, "VERSION", voxloupe_version()) == 0;
    return is_whole ? Py_NewRef(module) : NULL;
}
