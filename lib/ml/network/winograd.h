/* A faster way to do most 3 x 3 convolutions. Their weights are [column][row][input][output]. */
#pragma once

#include "ml/network/layer.h"

bool winograd_suits(network_window window, size_t inputs, size_t channels);

extern layer_kind winograd_convolution;
