#!/usr/bin/env python3
"""Usage: screen.py DATABASE URL...

Calls the shared library through ctypes.
"""

import os
import sys
from ctypes import CDLL, POINTER, Structure, byref, c_char_p, c_int, c_size_t, c_void_p


class Result(Structure):
    _fields_ = [
        ("verdict", c_int),
        ("rule", c_char_p),
        ("feeds", POINTER(c_char_p)),
        ("feed_count", c_size_t),
        ("cause", c_char_p),
    ]


lib = CDLL("liburlsieve.so.0.1")
lib.urlsieve_screener_open.restype = c_void_p
lib.urlsieve_results_new.restype = c_void_p
lib.urlsieve_results_get.restype = POINTER(Result)
lib.urlsieve_error_message.restype = c_char_p
lib.urlsieve_verdict_name.restype = c_char_p


def raise_for(error: int | None) -> None:
    if error:
        message = lib.urlsieve_error_message(c_void_p(error))
        lib.urlsieve_error_free(c_void_p(error))
        raise OSError(os.fsdecode(message))


def main(path: bytes, *urls: bytes) -> None:
    screener, results = c_void_p(), c_void_p()
    try:
        raise_for(lib.urlsieve_screener_open(path, None, byref(screener)))
        raise_for(lib.urlsieve_results_new(byref(results)))
        for url in urls:
            verdict = lib.urlsieve_check(screener, url, c_size_t(len(url)), results)
            rule = lib.urlsieve_results_get(results, c_size_t(0)).contents.rule
            print(lib.urlsieve_verdict_name(verdict).decode(), rule.decode(), sep="\t")
    finally:
        lib.urlsieve_results_free(results)
        lib.urlsieve_screener_free(screener)


if __name__ == "__main__":
    main(*map(os.fsencode, sys.argv[1:]))
