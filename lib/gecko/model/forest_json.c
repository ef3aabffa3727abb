/* A tree is written as its nodes, breadth first: a feature's number for a cut, or -1 - class for a
 * leaf. The cuts' thresholds follow in the same order. The children of the k-th cut are then nodes
 * 2k + 1 and 2k + 2, so a file holds no links that could lead astray. */
#include "gecko/model/forest_json.h"

#include <float.h>

static void put_tree(json_writer *json, const tree_node *nodes, size_t count)
{
    json_open_object(json, NULL);
    json_open_array(json, "nodes");
    for (size_t i = 0; i < count; i++) {
        json_put_int(json, NULL,
                     nodes[i].next == i ? -1 - (int64_t)nodes[i].vote : nodes[i].feature);
    }
    json_close(json);
    json_open_array(json, "thresholds");
    for (size_t i = 0; i < count; i++) {
        if (nodes[i].next != i) {
            json_put_real(json, NULL, nodes[i].threshold);
        }
    }
    json_close(json);
    json_close(json);
}

void forest_put_json(json_writer *json, const bioopt_model *model)
{
    json_open_object(json, "forest");
    json_put_reals(json, "importances", model->importances, model->features.count);
    json_open_array(json, "trees");
    for (size_t tree = 0; tree < model->trees.trees; tree++) {
        size_t count = 0;
        const tree_node *nodes = forest_tree(&model->trees, tree, &count);
        put_tree(json, nodes, count);
    }
    json_close(json);
    json_close(json);
}

/* `numbers` has `count` nodes, and then count / 2 thresholds. */
static bioopt_status link_nodes(json_reader *json, const double *numbers, size_t count,
                                bioopt_model *model)
{
    tree_node *nodes = NULL;
    TRY(forest_add_tree(&model->trees, count, &nodes));
    size_t cuts = 0;
    for (size_t i = 0; i < count; i++) {
        const double code = numbers[i];
        json_expect(json,
                    code == floor(code) && code >= -(double)model->classes.count &&
                        code < (double)model->features.count,
                    "nodes", "the model's features and classes");
        json_expect(json, i <= 2 * cuts && (code < 0 || 2 * cuts + 2 < count), "nodes",
                    "a whole tree");
        TRY(json->status);
        if (code < 0) {
            nodes[i] = tree_leaf(i, (uint32_t)(-1 - code));
            continue;
        }
        const double threshold = numbers[count + cuts];
        json_expect(json, fabs(threshold) <= FLT_MAX, "thresholds", "within 3.4e38 of 0");
        TRY(json->status);
        nodes[i] = (tree_node){(uint32_t)code, (float)threshold, (uint32_t)(2 * cuts++ + 1), 0};
    }
    return BIOOPT_OK;
}

static bioopt_status get_tree(json_reader *json, const json_node *tree, bioopt_model *model)
{
    size_t count = 0;
    json_get_array(json, tree, "nodes", &count);
    json_expect(json, count % 2 == 1, "nodes", "a whole tree");
    TRY(json->status);
    double *numbers = NULL;
    TRY(ALLOC(numbers, count + count / 2));
    json_get_reals(json, tree, "nodes", numbers, count);
    json_get_reals(json, tree, "thresholds", numbers + count, count / 2);
    const bioopt_status status = link_nodes(json, numbers, count, model);
    memory_free(numbers);
    return status;
}

bioopt_status forest_get_json(json_reader *json, bioopt_model *model)
{
    const json_node *whole = json_get_object(json, json->root, "forest");
    model->classifier = CLASSIFIER_FOREST;
    json_get_reals(json, whole, "importances", model->importances, model->features.count);
    size_t count = 0;
    const json_node *trees = json_get_array(json, whole, "trees", &count);
    json_expect(json, count > 0, "trees", "a list of at least one");
    for (size_t i = 0; i < count; i++) {
        TRY(get_tree(json, json_item(trees, i), model));
    }
    return json->status;
}
