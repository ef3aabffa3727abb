#include "learn/curve.h"

static void halve(learning_curve *curve)
{
    curve->count /= 2;
    curve->doublings++;
    for (size_t i = 0; i < curve->count; i++) {
        const double earlier = curve->points[2 * i].return_sum;
        curve->points[i] = curve->points[2 * i + 1];
        curve->points[i].return_sum += earlier;
    }
}

void curve_add(learning_curve *curve, curve_point latest)
{
    if ((latest.episodes - 1) >> curve->doublings == BIOOPT_CURVE_POINTS) {
        halve(curve);
    }
    const size_t index = (latest.episodes - 1) >> curve->doublings;
    latest.return_sum += index < curve->count ? curve->points[index].return_sum : 0;
    curve->points[index] = latest;
    curve->count = index + 1;
}

double curve_mean_return(const learning_curve *curve, size_t point)
{
    const uint64_t before = point > 0 ? curve->points[point - 1].episodes : 0;
    return curve->points[point].return_sum / (double)(curve->points[point].episodes - before);
}
