"""Folds a chain with nothing but ctypes, as a binding for any other language would.

python3 plain_ctypes.py PATH/TO/libbioopt.so
"""

import json
import sys
from ctypes import CDLL, byref, c_char_p, c_void_p

lib = CDLL(sys.argv[1])
lib.bioopt_last_error.restype = c_char_p
FORMAT_JSON = 1


def check(status: int) -> None:
    if status != 0:
        raise RuntimeError(lib.bioopt_last_error().decode())


env, options, run, lesson, report = (c_void_p() for _ in range(5))
text = c_char_p()
try:
    check(lib.bioopt_hp_create(b"HPHPPHHPHPPHPHHPPHPH", None, byref(env)))
    check(lib.bioopt_learn_options_create(byref(options)))
    check(lib.bioopt_options_set(options, b"steps", b"1e6"))
    check(lib.bioopt_learn_start(env, None, options, byref(run)))
    check(lib.bioopt_run_finish(run))
    check(lib.bioopt_learn_result(run, byref(lesson)))
    check(lib.bioopt_lesson_format(lesson, FORMAT_JSON, byref(report)))
    check(lib.bioopt_buffer_view(report, byref(text), None))
    print("energy", json.loads(text.value or b"")["energy"])
finally:
    lib.bioopt_buffer_destroy(report)
    lib.bioopt_lesson_destroy(lesson)
    lib.bioopt_run_destroy(run)
    lib.bioopt_options_destroy(options)
    lib.bioopt_env_destroy(env)
