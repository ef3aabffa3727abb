/* The member "network" of a model.json. */
#pragma once

#include "gecko/model/model.h"
#include "io/json.h"

void perceptron_put_json(json_writer *json, const bioopt_model *model);

/* The model's features and classes are already read. */
CHECKED bioopt_status perceptron_get_json(json_reader *json, bioopt_model *model);
