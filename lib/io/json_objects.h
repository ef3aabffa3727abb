/* A stream of JSON objects: one a line, spread over lines, or in a list. Only one is in memory at a
 * time. */
#pragma once

#include "io/json.h"

/* `json->root` is the object, and `json->name` is "NAME:LINE" of its start. A failure is left in
 * `json->status`. */
typedef void (*json_visitor)(json_reader *json, void *context);

/* Visits each object in turn, until one fails. */
CHECKED bioopt_status json_each_object(source from, json_visitor visit, void *context);
