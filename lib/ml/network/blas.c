/* The one place that calls OpenBLAS. It is opened by name, because loading it takes longer than
 * many a whole command that has no use for it.
 *
 * OpenBLAS shares a large product among threads of its own, which would fight with ours, and their
 * number is the host's to set. So we cut each product into tiles that it keeps on the calling
 * thread, and the result is the same whatever that number. Tiles also suit its kernels for small
 * matrices, which are its fastest. */
#include "ml/network/blas.h"

#include "core/memory.h"
#include "ml/loading.h"

#include <cblas.h>
#include <dlfcn.h>

enum { SIDE = 64, ONE_THREAD_VOLUME = SIDE * SIDE * SIDE };

bioopt_status blas_open(blas *library)
{
    void *handle = dlopen(OPENBLAS_SONAME, RTLD_LAZY | RTLD_NODELETE);
    if (!find_function(handle, "cblas_sgemm", &library->sgemm)) {
        return FAIL(BIOOPT_ERROR_FILE, "cannot load OpenBLAS: %s", dlerror());
    }
    dlclose(handle);
    return BIOOPT_OK;
}

typedef struct {
    const float *values;
    size_t step; /* between stored rows */
    bool transposed;
} tile;

static tile tile_at(factor whole, size_t rows, size_t columns, size_t row, size_t column)
{
    return whole.transposed ? (tile){whole.values + column * rows + row, rows, true}
                            : (tile){whole.values + row * columns + column, columns, false};
}

/* Transposes 4 x 4 values into rows that are SIDE apart. */
static void transpose_block(const float *in, size_t step, float *out)
{
    typedef float quartet __attribute__((vector_size(16), aligned(4), may_alias));
    quartet r[4];
    for (size_t i = 0; i < 4; i++) {
        r[i] = *(const quartet *)(in + i * step);
    }
    for (size_t round = 0; round < 2; round++) {
        const quartet s[4] = {r[0], r[1], r[2], r[3]};
        for (size_t i = 0; i < 2; i++) {
            r[2 * i] = (quartet){s[i][0], s[i + 2][0], s[i][1], s[i + 2][1]};
            r[2 * i + 1] = (quartet){s[i][2], s[i + 2][2], s[i][3], s[i + 2][3]};
        }
    }
    for (size_t i = 0; i < 4; i++) {
        *(quartet *)(out + i * SIDE) = r[i];
    }
}

/* The small kernels run at half speed on a transposed second factor, so it pays to store it
 * plainly. */
static tile straighten(tile from, size_t rows, size_t columns, float *room)
{
    const size_t block = 4;
    size_t j = 0;
    for (; j + block <= columns; j += block) {
        const float *in = from.values + j * from.step;
        size_t i = 0;
        for (; i + block <= rows; i += block) {
            transpose_block(in + i, from.step, room + i * SIDE + j);
        }
        for (; i < rows; i++) {
            for (size_t k = 0; k < block; k++) {
                room[i * SIDE + j + k] = in[k * from.step + i];
            }
        }
    }
    for (; j < columns; j++) {
        for (size_t i = 0; i < rows; i++) {
            room[i * SIDE + j] = from.values[j * from.step + i];
        }
    }
    return (tile){room, SIDE, false};
}

void blas_multiply(const blas *library, size_t rows, size_t inner, size_t columns, factor a,
                   factor b, product_mode mode, float *out)
{
    __typeof__(cblas_sgemm) *sgemm = (__typeof__(cblas_sgemm) *)library->sgemm;
    _Alignas(MEMORY_ALIGNMENT) float room[SIDE * SIDE];
    for (size_t j = 0; j < columns; j += SIDE) {
        for (size_t k = 0; k < inner; k += SIDE) {
            const size_t width = MIN(columns - j, SIDE);
            const size_t depth = MIN(inner - k, SIDE);
            const size_t height = ONE_THREAD_VOLUME / (width * depth) / 16 * 16;
            tile right = tile_at(b, inner, columns, k, j);
            right = right.transposed ? straighten(right, depth, width, room) : right;
            for (size_t i = 0; i < rows; i += height) {
                const tile left = tile_at(a, rows, inner, i, k);
                sgemm(CblasRowMajor, left.transposed ? CblasTrans : CblasNoTrans, CblasNoTrans,
                      (int)MIN(rows - i, height), (int)width, (int)depth, 1, left.values,
                      (int)left.step, right.values, (int)right.step,
                      mode == PRODUCT_ADD || k > 0 ? 1 : 0, out + i * columns + j, (int)columns);
            }
        }
    }
}
