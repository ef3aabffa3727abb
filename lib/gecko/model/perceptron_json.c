/* Each tensor is one flat list, and weights are in the order [input][output]. */
#include "gecko/model/perceptron_json.h"

#include <float.h>

static const char *const tensor_keys[] = {[HIDDEN_WEIGHTS] = "hidden_weights",
                                          [HIDDEN_BIASES] = "hidden_biases",
                                          [OUTPUT_WEIGHTS] = "output_weights",
                                          [OUTPUT_BIASES] = "output_biases"};

void perceptron_put_json(json_writer *json, const bioopt_model *model)
{
    json_open_object(json, "network");
    json_put_reals(json, "importances", model->importances, model->features.count);
    json_put_count(json, "hidden", model->network.hidden);
    for (size_t index = 0; index < LENGTH(tensor_keys); index++) {
        size_t count = 0;
        const float *values = network_tensor(model->network.net, index, &count);
        json_open_array(json, tensor_keys[index]);
        for (size_t i = 0; i < count; i++) {
            json_put_real(json, NULL, values[i]);
        }
        json_close(json);
    }
    json_close(json);
}

static bioopt_status get_tensor(json_reader *json, const json_node *whole, network *net,
                                size_t index)
{
    size_t count = 0;
    float *values = network_tensor(net, index, &count);
    double *numbers = NULL;
    TRY(ALLOC(numbers, count));
    json_get_reals(json, whole, tensor_keys[index], numbers, count);
    for (size_t i = 0; i < count; i++) {
        const bool fits = fabs(numbers[i]) <= FLT_MAX;
        json_expect(json, fits, tensor_keys[index], "within 3.4e38 of 0");
        values[i] = fits ? (float)numbers[i] : 0;
    }
    memory_free(numbers);
    return json->status;
}

bioopt_status perceptron_get_json(json_reader *json, bioopt_model *model)
{
    const json_node *whole = json_get_object(json, json->root, "network");
    model->classifier = CLASSIFIER_NETWORK;
    json_get_reals(json, whole, "importances", model->importances, model->features.count);
    const int64_t hidden = json_get_int(json, whole, "hidden");
    json_expect(json, hidden >= 1 && hidden <= MOST_HIDDEN, "hidden", "1 to 1000");
    TRY(json->status);
    model->network =
        (perceptron){model->features.count, (size_t)hidden, model->classes.count, NULL};
    TRY(perceptron_build(&model->network));
    for (size_t index = 0; index < LENGTH(tensor_keys); index++) {
        TRY(get_tensor(json, whole, model->network.net, index));
    }
    return BIOOPT_OK;
}
