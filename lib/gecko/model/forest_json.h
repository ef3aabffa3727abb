/* The member "forest" of a model.json. */
#pragma once

#include "gecko/model/model.h"
#include "io/json.h"

void forest_put_json(json_writer *json, const bioopt_model *model);

/* The model already has its features and classes. */
CHECKED bioopt_status forest_get_json(json_reader *json, bioopt_model *model);
